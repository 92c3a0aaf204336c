create table teams (id int primary key, posts int not null default 0);
create table users (id serial primary key, email text unique, badge int unique, score int);
create table posts (
    id serial primary key,
    user_id int not null references users,
    team_id int not null
);

create function count_post() returns trigger language plpgsql as $$
begin
    update teams set posts = posts + 1 where id = new.team_id;
    return new;
end $$;
create trigger counted after insert on posts for each row execute function count_post();

create table lists (id int, shelf int, primary key (id, shelf)) partition by list (shelf);
create table lists_1 partition of lists for values in (1);
create table lists_2 partition of lists for values in (2);
create table items (
    id int primary key,
    list_id int,
    shelf int,
    foreign key (list_id, shelf) references lists on delete cascade on update restrict
);
create table notes (id int primary key, item_id int references items on delete cascade);
