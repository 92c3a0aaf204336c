--
-- PostgreSQL database dump
--

-- Dumped from database version 9.5.4
-- Dumped by pg_dump version 9.5.4

SET statement_timeout = 0;
SET lock_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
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


SET search_path = public, pg_catalog;

--
-- Name: route(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION route() RETURNS trigger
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
-- Name: customers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE customers (
    id integer NOT NULL,
    name text,
    country text
);


--
-- Name: customer_names; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW customer_names AS
 SELECT customers.name
   FROM customers;


--
-- Name: measurements; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE measurements (
    city integer NOT NULL,
    taken date NOT NULL,
    value integer
);


--
-- Name: measurements_2024_01; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE measurements_2024_01 (
    CONSTRAINT measurements_2024_01_taken_check CHECK (((taken >= '2024-01-01'::date) AND (taken < '2024-02-01'::date)))
)
INHERITS (measurements);


--
-- Name: measurements_2024_02; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE measurements_2024_02 (
    CONSTRAINT measurements_2024_02_taken_check CHECK (((taken >= '2024-02-01'::date) AND (taken < '2024-03-01'::date)))
)
INHERITS (measurements);


--
-- Name: measurements_2024_03; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE measurements_2024_03 (
    CONSTRAINT measurements_2024_03_taken_check CHECK (((taken >= '2024-03-01'::date) AND (taken < '2024-04-01'::date)))
)
INHERITS (measurements);


--
-- Name: measurements_2024_04; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE measurements_2024_04 (
    CONSTRAINT measurements_2024_04_taken_check CHECK (((taken >= '2024-04-01'::date) AND (taken < '2024-05-01'::date)))
)
INHERITS (measurements);


--
-- Name: measurements_2024_05; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE measurements_2024_05 (
    CONSTRAINT measurements_2024_05_taken_check CHECK (((taken >= '2024-05-01'::date) AND (taken < '2024-06-01'::date)))
)
INHERITS (measurements);


--
-- Name: measurements_2024_06; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE measurements_2024_06 (
    CONSTRAINT measurements_2024_06_taken_check CHECK (((taken >= '2024-06-01'::date) AND (taken < '2024-07-01'::date)))
)
INHERITS (measurements);


--
-- Name: customers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);


--
-- Name: measurements_2024_01_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_01_taken_idx ON measurements_2024_01 USING btree (taken);


--
-- Name: measurements_2024_02_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_02_taken_idx ON measurements_2024_02 USING btree (taken);


--
-- Name: measurements_2024_03_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_03_taken_idx ON measurements_2024_03 USING btree (taken);


--
-- Name: measurements_2024_04_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_04_taken_idx ON measurements_2024_04 USING btree (taken);


--
-- Name: measurements_2024_05_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_05_taken_idx ON measurements_2024_05 USING btree (taken);


--
-- Name: measurements_2024_06_taken_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX measurements_2024_06_taken_idx ON measurements_2024_06 USING btree (taken);


--
-- Name: route; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER route BEFORE INSERT ON measurements FOR EACH ROW EXECUTE PROCEDURE route();


--
-- Name: public; Type: ACL; Schema: -; Owner: -
--

REVOKE ALL ON SCHEMA public FROM PUBLIC;
REVOKE ALL ON SCHEMA public FROM admin;
GRANT ALL ON SCHEMA public TO admin;
GRANT ALL ON SCHEMA public TO PUBLIC;


--
-- PostgreSQL database dump complete
--

