\set back random(500, 1900)
select max(checked) from readings where installed = date '2026-01-30' - :back;
