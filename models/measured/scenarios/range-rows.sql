\set low random(0, 99000)
select * from t where id between :low and :low + 199;
