\set low random(0, 99000)
select id, i3 from t where id between :low and :low + 499 order by i3 desc limit 20;
