--
-- PostgreSQL database dump
--

-- Dumped from database version 10.6
-- Dumped by pg_dump version 10.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: billing; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA billing;


--
-- Name: plpgsql; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS plpgsql WITH SCHEMA pg_catalog;


--
-- Name: EXTENSION plpgsql; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION plpgsql IS 'PL/pgSQL procedural language';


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

CREATE TABLE billing."Aufträge 0" PARTITION OF billing."Aufträge; neu"
FOR VALUES FROM ('5000') TO ('6000');


--
-- Name: Aufträge 1; Type: TABLE; Schema: billing; Owner: -
--

CREATE TABLE billing."Aufträge 1" PARTITION OF billing."Aufträge; neu"
FOR VALUES FROM ('6000') TO ('7000');


--
-- Name: Aufträge 2; Type: TABLE; Schema: billing; Owner: -
--

CREATE TABLE billing."Aufträge 2" PARTITION OF billing."Aufträge; neu"
FOR VALUES FROM ('7000') TO ('8000');


--
-- Name: Aufträge 3; Type: TABLE; Schema: billing; Owner: -
--

CREATE TABLE billing."Aufträge 3" PARTITION OF billing."Aufträge; neu"
FOR VALUES FROM ('8000') TO ('9000');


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
-- Name: customers customers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);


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
-- Name: measurements route; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER route BEFORE INSERT ON public.measurements FOR EACH ROW EXECUTE PROCEDURE public.route();


--
-- PostgreSQL database dump complete
--

