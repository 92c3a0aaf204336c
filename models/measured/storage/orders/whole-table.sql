select sum(total) from orders;
