\set id random(0, 299999)
select agent from calls where ref = md5(:id::text);
