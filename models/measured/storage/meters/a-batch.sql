\set batch random(0, 3999)
select sum(level) from readings where batch = :batch;
