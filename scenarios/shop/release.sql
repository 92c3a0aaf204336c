-- A release of the shop, as one would first write it:
--
--   partsim migration shop shop/release.sql --set orders.partitions=90

alter table orders add column coupon text;

create index orders_coupon_idx on orders (coupon) where coupon is not null;

alter table orders add constraint total_is_positive check (total >= 0);

create table orders_20261228 partition of orders
    for values from ('2026-12-28') to ('2026-12-29');
