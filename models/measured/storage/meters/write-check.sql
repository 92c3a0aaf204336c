\set number random(140000, 159999)
update readings set checked = checked + 1 where number = :number;
