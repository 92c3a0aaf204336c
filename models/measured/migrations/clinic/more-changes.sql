-- As changes.sql. These were written after the faults that it showed had been mended.
reindex index care.patients_0_pkey
reindex index care.patients_3_lower_idx
reindex index care.visits_north_2026_pkey
reindex index care.visits_south_2026_pkey
reindex table care.doctors
reindex index care.doctors_clinic
reindex table care.audit_changed
alter index care.invoices_patient set (fillfactor = 70)
alter index care.patients_email rename to pe
alter table care.patients_3 add constraint c check (id > 0)
alter table care.visits_north add constraint c check (id > 0)
alter table care.visits_other add constraint c check (id > 0)
alter table care.visits_south_rest add constraint c check (id > 0)
create index on care.visits_other (minutes)
create index on care.audit (at)
create index on care.takings (cents)
lock only care.visits_south in access exclusive mode
lock only care.patients in share mode
lock care.clinics in exclusive mode
truncate care.invoices
truncate sessions, care.audit
alter sequence care.doctors_id_seq cache 10
alter table care.invoices alter id set cache 10
alter view care.agenda set (security_barrier = true)
alter table care.doctors drop constraint doctors_mentor_id_fkey
alter table care.doctors drop constraint doctors_clinic_id_fkey
alter table care.visits_south detach partition care.visits_south_rest
alter table care.audit detach partition care.audit_viewed; alter table care.audit attach partition care.audit_viewed for values in ('viewed', 'seen')
create table care.notes (id serial, visit_id bigint, region text, day date, foreign key (visit_id, region, day) references care.visits) partition by hash (id); create table care.notes_0 partition of care.notes for values with (modulus 1, remainder 0)
select 1 from care.doctors for share
select 1 from care.patients for update
insert into care.invoices (patient_id, cents) select id, 1 from care.patients
update care.invoices set paid = true
update care.visits set minutes = 5 where region = 'south'
delete from care.invoices
savepoint s; alter table care.clinics add x int; rollback to s; alter table sessions add y int
do $$ begin if not exists (select 1 from pg_constraint where conname = 'x') then alter table care.invoices add constraint x check (cents > 0); end if; end $$
