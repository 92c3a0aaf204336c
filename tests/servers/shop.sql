-- A database with the shapes that import must read, for any server from 9.5 on.
create schema billing;
create table customers (id int primary key, name text, country text);
insert into customers select n, 'name ' || n, 'c' || n % 20 from generate_series(1, 1000) n;
create view customer_names as select name from customers;

create table measurements (city int not null, taken date not null, value int);
create function route() returns trigger language plpgsql as $body$
begin
    -- create table decoy (id int); is only a comment
    execute format('insert into measurements_%s select ($1).*', to_char(new.taken, 'YYYY_MM')) using new;
    return null;
end
$body$;
create trigger route before insert on measurements for each row execute procedure route();

do $$
declare
    version int := current_setting('server_version_num');
    day date;
begin
    for day in select generate_series(date '2024-01-01', '2024-06-01', '1 month') loop
        execute format('create table measurements_%s (check (taken >= %L and taken < %L)) inherits (measurements)',
                       to_char(day, 'YYYY_MM'), day, (day + interval '1 month')::date);
        execute format('create index on measurements_%s (taken)', to_char(day, 'YYYY_MM'));
    end loop;
    if version < 100000 then
        return;
    end if;

    execute 'create table billing."Aufträge; neu" ("Nr" bigint not null, "größe" int, note text) partition by range ("Nr")';
    for i in 0..3 loop
        execute format('create table billing."Aufträge %s" partition of billing."Aufträge; neu" for values from (%s) to (%s)',
                       i, 5000 + i * 1000, 6000 + i * 1000);
        execute format('create index on billing."Aufträge %s" ("Nr", "größe")', i);
        execute format('create index on billing."Aufträge %s" (lower(note))', i);
    end loop;
    if version < 110000 then
        return;
    end if;

    execute 'create table events (id bigint not null, created_at timestamptz not null default now(), '
            'customer_id int references customers, kind text, payload jsonb, primary key (id, created_at)) '
            'partition by range (created_at)';
    execute 'create index on events (customer_id)';
    for day in select generate_series(current_date - 9, current_date + 2, '1 day') loop
        execute format('create table events_p%s partition of events for values from (%L) to (%L)',
                       to_char(day, 'YYYYMMDD'), day, day + 1);
    end loop;
    execute 'create table events_default partition of events default';
    insert into events select n, current_date - n % 10, 1 + n % 50, 'k' || n % 4 from generate_series(1, 5000) n;

    execute 'create table sessions (region int, token bigint, hits int) partition by list (region)';
    for i in 0..2 loop
        execute format('create table sessions_%s partition of sessions for values in (%s, %s) partition by hash (token)',
                       i, 2 * i, 2 * i + 1);
        for j in 0..3 loop
            execute format('create table sessions_%s_%s partition of sessions_%s for values with (modulus 4, remainder %s)',
                           i, j, i, j);
        end loop;
    end loop;
end
$$;
analyze;
