\set back random_exponential(0, 299999, 10)
\set id 299999 - :back
select agent from calls where id = :id;
