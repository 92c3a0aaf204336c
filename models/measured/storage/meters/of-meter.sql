\set meter random_zipfian(10000, 13999, 1.05)
select sum(level) from readings where meter = 'm' || :meter;
