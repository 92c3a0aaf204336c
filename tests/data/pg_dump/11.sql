--
-- PostgreSQL database dump
--

-- Dumped from database version 11.5
-- Dumped by pg_dump version 11.5

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: billing; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA billing;


--
-- Name: route(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.route() RETURNS trigger
    LANGUAGE plpgsql
    AS $_$
begin
    -- create table decoy (id int); is only a comment
    execute format('insert into measurements_%s select ($1).*', to_char(new.taken, 'YYYY_MM')) using new;
    return null;
end
$_$;


SET default_tablespace = '';

SET default_with_oids = false;

--
-- Name: Aufträge; neu; Type: TABLE; Schema: billing; Owner: -
--

CREATE TABLE billing."Aufträge; neu" (
    "Nr" bigint NOT NULL,
    "größe" integer,
    note text
)
PARTITION BY RANGE ("Nr");


--
-- Name: Aufträge 0; Type: TABLE; Schema: billing; Owner: -
--

CREATE TABLE billing."Aufträge 0" (
    "Nr" bigint NOT NULL,
    "größe" integer,
    note text
);
ALTER TABLE ONLY billing."Aufträge; neu" ATTACH PARTITION billing."Aufträge 0" FOR VALUES FROM ('5000') TO ('6000');


--
-- Name: Aufträge 1; Type: TABLE; Schema: billing; Owner: -
--

CREATE TABLE billing."Aufträge 1" (
    "Nr" bigint NOT NULL,
    "größe" integer,
    note text
);
ALTER TABLE ONLY billing."Aufträge; neu" ATTACH PARTITION billing."Aufträge 1" FOR VALUES FROM ('6000') TO ('7000');


--
-- Name: Aufträge 2; Type: TABLE; Schema: billing; Owner: -
--

CREATE TABLE billing."Aufträge 2" (
    "Nr" bigint NOT NULL,
    "größe" integer,
    note text
);
ALTER TABLE ONLY billing."Aufträge; neu" ATTACH PARTITION billing."Aufträge 2" FOR VALUES FROM ('7000') TO ('8000');


--
-- Name: Aufträge 3; Type: TABLE; Schema: billing; Owner: -
--

CREATE TABLE billing."Aufträge 3" (
    "Nr" bigint NOT NULL,
    "größe" integer,
    note text
);
ALTER TABLE ONLY billing."Aufträge; neu" ATTACH PARTITION billing."Aufträge 3" FOR VALUES FROM ('8000') TO ('9000');


--
-- Name: customers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.customers (
    id integer NOT NULL,
    name text,
    country text
);


--
-- Name: customer_names; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.customer_names AS
 SELECT customers.name
   FROM public.customers;


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
)
PARTITION BY RANGE (created_at);


--
-- Name: events_default; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_default (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_default DEFAULT;


--
-- Name: events_p20261216; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261216 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261216 FOR VALUES FROM ('2026-12-16 00:00:00+00') TO ('2026-12-17 00:00:00+00');


--
-- Name: events_p20261217; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261217 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261217 FOR VALUES FROM ('2026-12-17 00:00:00+00') TO ('2026-12-18 00:00:00+00');


--
-- Name: events_p20261218; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261218 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261218 FOR VALUES FROM ('2026-12-18 00:00:00+00') TO ('2026-12-19 00:00:00+00');


--
-- Name: events_p20261219; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261219 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261219 FOR VALUES FROM ('2026-12-19 00:00:00+00') TO ('2026-12-20 00:00:00+00');


--
-- Name: events_p20261220; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261220 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261220 FOR VALUES FROM ('2026-12-20 00:00:00+00') TO ('2026-12-21 00:00:00+00');


--
-- Name: events_p20261221; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261221 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261221 FOR VALUES FROM ('2026-12-21 00:00:00+00') TO ('2026-12-22 00:00:00+00');


--
-- Name: events_p20261222; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261222 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261222 FOR VALUES FROM ('2026-12-22 00:00:00+00') TO ('2026-12-23 00:00:00+00');


--
-- Name: events_p20261223; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261223 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261223 FOR VALUES FROM ('2026-12-23 00:00:00+00') TO ('2026-12-24 00:00:00+00');


--
-- Name: events_p20261224; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261224 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261224 FOR VALUES FROM ('2026-12-24 00:00:00+00') TO ('2026-12-25 00:00:00+00');


--
-- Name: events_p20261225; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261225 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261225 FOR VALUES FROM ('2026-12-25 00:00:00+00') TO ('2026-12-26 00:00:00+00');


--
-- Name: events_p20261226; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261226 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261226 FOR VALUES FROM ('2026-12-26 00:00:00+00') TO ('2026-12-27 00:00:00+00');


--
-- Name: events_p20261227; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events_p20261227 (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    customer_id integer,
    kind text,
    payload jsonb
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_p20261227 FOR VALUES FROM ('2026-12-27 00:00:00+00') TO ('2026-12-28 00:00:00+00');


--
-- Name: measurements; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.measurements (
    city integer NOT NULL,
    taken date NOT NULL,
    value integer
);


--
-- Name: measurements_2024_01; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.measurements_2024_01 (
    CONSTRAINT measurements_2024_01_taken_check CHECK (((taken >= '2024-01-01'::date) AND (taken < '2024-02-01'::date)))
)
INHERITS (public.measurements);


--
-- Name: measurements_2024_02; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.measurements_2024_02 (
    CONSTRAINT measurements_2024_02_taken_check CHECK (((taken >= '2024-02-01'::date) AND (taken < '2024-03-01'::date)))
)
INHERITS (public.measurements);


--
-- Name: measurements_2024_03; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.measurements_2024_03 (
    CONSTRAINT measurements_2024_03_taken_check CHECK (((taken >= '2024-03-01'::date) AND (taken < '2024-04-01'::date)))
)
INHERITS (public.measurements);


--
-- Name: measurements_2024_04; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.measurements_2024_04 (
    CONSTRAINT measurements_2024_04_taken_check CHECK (((taken >= '2024-04-01'::date) AND (taken < '2024-05-01'::date)))
)
INHERITS (public.measurements);


--
-- Name: measurements_2024_05; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.measurements_2024_05 (
    CONSTRAINT measurements_2024_05_taken_check CHECK (((taken >= '2024-05-01'::date) AND (taken < '2024-06-01'::date)))
)
INHERITS (public.measurements);


--
-- Name: measurements_2024_06; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.measurements_2024_06 (
    CONSTRAINT measurements_2024_06_taken_check CHECK (((taken >= '2024-06-01'::date) AND (taken < '2024-07-01'::date)))
)
INHERITS (public.measurements);


--
-- Name: sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions (
    region integer,
    token bigint,
    hits integer
)
PARTITION BY LIST (region);


--
-- Name: sessions_0; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_0 (
    region integer,
    token bigint,
    hits integer
)
PARTITION BY HASH (token);
ALTER TABLE ONLY public.sessions ATTACH PARTITION public.sessions_0 FOR VALUES IN (0, 1);


--
-- Name: sessions_0_0; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_0_0 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_0 ATTACH PARTITION public.sessions_0_0 FOR VALUES WITH (modulus 4, remainder 0);


--
-- Name: sessions_0_1; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_0_1 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_0 ATTACH PARTITION public.sessions_0_1 FOR VALUES WITH (modulus 4, remainder 1);


--
-- Name: sessions_0_2; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_0_2 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_0 ATTACH PARTITION public.sessions_0_2 FOR VALUES WITH (modulus 4, remainder 2);


--
-- Name: sessions_0_3; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_0_3 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_0 ATTACH PARTITION public.sessions_0_3 FOR VALUES WITH (modulus 4, remainder 3);


--
-- Name: sessions_1; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_1 (
    region integer,
    token bigint,
    hits integer
)
PARTITION BY HASH (token);
ALTER TABLE ONLY public.sessions ATTACH PARTITION public.sessions_1 FOR VALUES IN (2, 3);


--
-- Name: sessions_1_0; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_1_0 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_1 ATTACH PARTITION public.sessions_1_0 FOR VALUES WITH (modulus 4, remainder 0);


--
-- Name: sessions_1_1; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_1_1 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_1 ATTACH PARTITION public.sessions_1_1 FOR VALUES WITH (modulus 4, remainder 1);


--
-- Name: sessions_1_2; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_1_2 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_1 ATTACH PARTITION public.sessions_1_2 FOR VALUES WITH (modulus 4, remainder 2);


--
-- Name: sessions_1_3; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_1_3 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_1 ATTACH PARTITION public.sessions_1_3 FOR VALUES WITH (modulus 4, remainder 3);


--
-- Name: sessions_2; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_2 (
    region integer,
    token bigint,
    hits integer
)
PARTITION BY HASH (token);
ALTER TABLE ONLY public.sessions ATTACH PARTITION public.sessions_2 FOR VALUES IN (4, 5);


--
-- Name: sessions_2_0; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_2_0 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_2 ATTACH PARTITION public.sessions_2_0 FOR VALUES WITH (modulus 4, remainder 0);


--
-- Name: sessions_2_1; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_2_1 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_2 ATTACH PARTITION public.sessions_2_1 FOR VALUES WITH (modulus 4, remainder 1);


--
-- Name: sessions_2_2; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_2_2 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_2 ATTACH PARTITION public.sessions_2_2 FOR VALUES WITH (modulus 4, remainder 2);


--
-- Name: sessions_2_3; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions_2_3 (
    region integer,
    token bigint,
    hits integer
);
ALTER TABLE ONLY public.sessions_2 ATTACH PARTITION public.sessions_2_3 FOR VALUES WITH (modulus 4, remainder 3);


--
-- Name: customers customers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_default events_default_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_default
    ADD CONSTRAINT events_default_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261216 events_p20261216_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261216
    ADD CONSTRAINT events_p20261216_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261217 events_p20261217_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261217
    ADD CONSTRAINT events_p20261217_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261218 events_p20261218_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261218
    ADD CONSTRAINT events_p20261218_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261219 events_p20261219_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261219
    ADD CONSTRAINT events_p20261219_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261220 events_p20261220_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261220
    ADD CONSTRAINT events_p20261220_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261221 events_p20261221_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261221
    ADD CONSTRAINT events_p20261221_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261222 events_p20261222_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261222
    ADD CONSTRAINT events_p20261222_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261223 events_p20261223_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261223
    ADD CONSTRAINT events_p20261223_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261224 events_p20261224_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261224
    ADD CONSTRAINT events_p20261224_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261225 events_p20261225_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261225
    ADD CONSTRAINT events_p20261225_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261226 events_p20261226_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261226
    ADD CONSTRAINT events_p20261226_pkey PRIMARY KEY (id, created_at);


--
-- Name: events_p20261227 events_p20261227_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events_p20261227
    ADD CONSTRAINT events_p20261227_pkey PRIMARY KEY (id, created_at);


--
-- Name: Aufträge 0_Nr_größe_idx; Type: INDEX; Schema: billing; Owner: -
--

CREATE INDEX "Aufträge 0_Nr_größe_idx" ON billing."Aufträge 0" USING btree ("Nr", "größe");


--
-- Name: Aufträge 0_lower_idx; Type: INDEX; Schema: billing; Owner: -
--

CREATE INDEX "Aufträge 0_lower_idx" ON billing."Aufträge 0" USING btree (lower(note));


--
-- Name: Aufträge 1_Nr_größe_idx; Type: INDEX; Schema: billing; Owner: -
--

CREATE INDEX "Aufträge 1_Nr_größe_idx" ON billing."Aufträge 1" USING btree ("Nr", "größe");


--
-- Name: Aufträge 1_lower_idx; Type: INDEX; Schema: billing; Owner: -
--

CREATE INDEX "Aufträge 1_lower_idx" ON billing."Aufträge 1" USING btree (lower(note));


--
-- Name: Aufträge 2_Nr_größe_idx; Type: INDEX; Schema: billing; Owner: -
--

CREATE INDEX "Aufträge 2_Nr_größe_idx" ON billing."Aufträge 2" USING btree ("Nr", "größe");


--
-- Name: Aufträge 2_lower_idx; Type: INDEX; Schema: billing; Owner: -
--

CREATE INDEX "Aufträge 2_lower_idx" ON billing."Aufträge 2" USING btree (lower(note));


--
-- Name: Aufträge 3_Nr_größe_idx; Type: INDEX; Schema: billing; Owner: -
--

CREATE INDEX "Aufträge 3_Nr_größe_idx" ON billing."Aufträge 3" USING btree ("Nr", "größe");


--
-- Name: Aufträge 3_lower_idx; Type: INDEX; Schema: billing; Owner: -
--

CREATE INDEX "Aufträge 3_lower_idx" ON billing."Aufträge 3" USING btree (lower(note));


--
-- Name: events_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_customer_id_idx ON ONLY public.events USING btree (customer_id);


--
-- Name: events_default_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_default_customer_id_idx ON public.events_default USING btree (customer_id);


--
-- Name: events_p20261216_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261216_customer_id_idx ON public.events_p20261216 USING btree (customer_id);


--
-- Name: events_p20261217_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261217_customer_id_idx ON public.events_p20261217 USING btree (customer_id);


--
-- Name: events_p20261218_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261218_customer_id_idx ON public.events_p20261218 USING btree (customer_id);


--
-- Name: events_p20261219_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261219_customer_id_idx ON public.events_p20261219 USING btree (customer_id);


--
-- Name: events_p20261220_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261220_customer_id_idx ON public.events_p20261220 USING btree (customer_id);


--
-- Name: events_p20261221_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261221_customer_id_idx ON public.events_p20261221 USING btree (customer_id);


--
-- Name: events_p20261222_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261222_customer_id_idx ON public.events_p20261222 USING btree (customer_id);


--
-- Name: events_p20261223_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261223_customer_id_idx ON public.events_p20261223 USING btree (customer_id);


--
-- Name: events_p20261224_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261224_customer_id_idx ON public.events_p20261224 USING btree (customer_id);


--
-- Name: events_p20261225_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261225_customer_id_idx ON public.events_p20261225 USING btree (customer_id);


--
-- Name: events_p20261226_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261226_customer_id_idx ON public.events_p20261226 USING btree (customer_id);


--
-- Name: events_p20261227_customer_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_p20261227_customer_id_idx ON public.events_p20261227 USING btree (customer_id);


--
-- Name: measurements_2024_01_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_01_taken_idx ON public.measurements_2024_01 USING btree (taken);


--
-- Name: measurements_2024_02_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_02_taken_idx ON public.measurements_2024_02 USING btree (taken);


--
-- Name: measurements_2024_03_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_03_taken_idx ON public.measurements_2024_03 USING btree (taken);


--
-- Name: measurements_2024_04_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_04_taken_idx ON public.measurements_2024_04 USING btree (taken);


--
-- Name: measurements_2024_05_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_05_taken_idx ON public.measurements_2024_05 USING btree (taken);


--
-- Name: measurements_2024_06_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_06_taken_idx ON public.measurements_2024_06 USING btree (taken);


--
-- Name: events_default_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_default_customer_id_idx;


--
-- Name: events_default_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_default_pkey;


--
-- Name: events_p20261216_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261216_customer_id_idx;


--
-- Name: events_p20261216_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261216_pkey;


--
-- Name: events_p20261217_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261217_customer_id_idx;


--
-- Name: events_p20261217_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261217_pkey;


--
-- Name: events_p20261218_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261218_customer_id_idx;


--
-- Name: events_p20261218_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261218_pkey;


--
-- Name: events_p20261219_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261219_customer_id_idx;


--
-- Name: events_p20261219_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261219_pkey;


--
-- Name: events_p20261220_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261220_customer_id_idx;


--
-- Name: events_p20261220_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261220_pkey;


--
-- Name: events_p20261221_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261221_customer_id_idx;


--
-- Name: events_p20261221_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261221_pkey;


--
-- Name: events_p20261222_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261222_customer_id_idx;


--
-- Name: events_p20261222_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261222_pkey;


--
-- Name: events_p20261223_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261223_customer_id_idx;


--
-- Name: events_p20261223_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261223_pkey;


--
-- Name: events_p20261224_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261224_customer_id_idx;


--
-- Name: events_p20261224_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261224_pkey;


--
-- Name: events_p20261225_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261225_customer_id_idx;


--
-- Name: events_p20261225_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261225_pkey;


--
-- Name: events_p20261226_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261226_customer_id_idx;


--
-- Name: events_p20261226_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261226_pkey;


--
-- Name: events_p20261227_customer_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_customer_id_idx ATTACH PARTITION public.events_p20261227_customer_id_idx;


--
-- Name: events_p20261227_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_p20261227_pkey;


--
-- Name: measurements route; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER route BEFORE INSERT ON public.measurements FOR EACH ROW EXECUTE PROCEDURE public.route();


--
-- Name: events events_customer_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.events
    ADD CONSTRAINT events_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES public.customers(id);


--
-- PostgreSQL database dump complete
--

