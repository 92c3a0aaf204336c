begin;
lock table only events;
select pg_sleep(0.1);
drop table :oldest(events);
commit;
