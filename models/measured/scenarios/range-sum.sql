\set low random(0, 95000)
select sum(i2) from t where id >= :low and id < :low + 2000;
