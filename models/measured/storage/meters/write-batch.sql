\set batch random(0, 3999)
update readings set checked = checked + 1 where batch = :batch and number % 8 = 0;
