\set id random(0, 99999)
begin;
insert into t (id, i1) values (:id, -1);
delete from t where id = :id and i1 = -1;
commit;
