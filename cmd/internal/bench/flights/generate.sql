-- Tables shaped like nycflights13: the same fields, skews, nulls and missing partners. The variable n is the number of flights.
CREATE MACRO chance(i, salt) AS (hash(i * 64 + salt) % 1000000) / 1e6;
CREATE MACRO skewed(i, salt, size) AS floor(size * chance(i, salt) ** 2)::INTEGER;
CREATE MACRO letters(i) AS chr((65 + i // 676 % 26)::INTEGER) || chr((65 + i // 26 % 26)::INTEGER) || chr((65 + i % 26)::INTEGER);
CREATE MACRO clock(minutes) AS (minutes + 1440) // 60 % 24 * 100 + (minutes + 1440) % 60;
CREATE MACRO carrier_of(i) AS ['UA', 'B6', 'EV', 'DL', 'AA', 'MQ', 'US', '9E', 'WN', 'VX', 'FL', 'AS', 'F9', 'YV', 'HA', 'OO'][1 + i];
CREATE MACRO origin_of(i) AS ['EWR', 'JFK', 'LGA'][1 + i];

CREATE TABLE airlines AS SELECT carrier_of(i) AS carrier, 'Airline ' || letters(i * 701) AS name FROM range(16) t(i);

CREATE TABLE airports AS
SELECT letters(i * 12) AS faa, letters(i * 37) || [' Regional', ' Intl', ' Field'][1 + i % 3] AS name, floor(7000 * chance(i, 0) ** 3)::BIGINT AS alt
FROM range(2, 1460) t(i);

CREATE TABLE planes AS
SELECT 'N' || (10000 + i) AS tailnum, if(i % 47 = 0, NULL, 2013 - skewed(i, 1, 40))::BIGINT AS year,
	'MAKER ' || letters(skewed(i, 2, 35) * 499) AS manufacturer, (20 + skewed(i, 3, 400))::BIGINT AS seats
FROM range(4043) t(i) WHERE i % 6 > 0;

CREATE TABLE weather AS
SELECT origin_of(i % 3) AS origin, round(10 + 90 * chance(i, 4), 2) AS temp, if(chance(i, 5) < 0.07, round(0.01 + chance(i, 6), 2), 0) AS precip,
	TIMESTAMPTZ '2013-01-01 06:00:00+00' + to_hours(i // 3) AS time_hour
FROM range(26190) t(i) WHERE i % 401 > 0;

CREATE TABLE flights AS
WITH drawn AS (
	SELECT i, DATE '2013-01-01' + (i * 365 // getvariable('n'))::INTEGER AS date, 300 + floor(1100 * chance(i, 7))::BIGINT AS due,
		if(chance(i, 8) < 0.025, NULL, floor(-10 * chance(i, 9) + 9 * (-ln(1e-6 + chance(i, 10))) ** 2))::BIGINT AS late,
		skewed(i, 11, 105) AS place, floor(3 * chance(i, 12))::INTEGER AS start, 90 + (place * 977 + start * 11) % 2600 AS miles
	FROM range(getvariable('n')) t(i))
SELECT year(date) AS year, month(date) AS month, day(date) AS day, clock(due + late) AS dep_time, clock(due) AS sched_dep_time, late AS dep_delay,
	clock(due + late + miles // 7) AS arr_time, clock(due + miles // 7) AS sched_arr_time, late - 25 + floor(40 * chance(i, 13))::BIGINT AS arr_delay,
	carrier_of(skewed(i, 14, 16)) AS carrier, (1 + skewed(i, 15, 4000))::BIGINT AS flight,
	if(chance(i, 8) < 0.007, NULL, 'N' || (10000 + skewed(i, 16, 4043))) AS tailnum, origin_of(start) AS origin, letters((104 - place) * 12) AS dest,
	(miles // 7 + late * 0 + skewed(i, 17, 30))::BIGINT AS air_time, miles::BIGINT AS distance, due // 60 AS hour, due % 60 AS minute,
	timezone('America/New_York', date + to_hours(due // 60)) AS time_hour
FROM drawn ORDER BY i;
