\set id random(1, 3000)
with gone as (delete from letters where id = :id returning *) insert into letters select * from gone;
