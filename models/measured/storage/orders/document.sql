\set id random(0, 5999)
select * from documents where id = :id;
