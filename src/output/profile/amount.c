#include "output/profile/amount.h"

#include <inttypes.h>

#include "base/json.h"

enum amount_style amount_style(enum weight_type weight)
{
	static const enum amount_style by_unit[] = {
		[UNIT_NANOSECONDS] = AMOUNT_MS,
		[UNIT_BYTES] = AMOUNT_BYTES,
		[UNIT_COUNT] = AMOUNT_COUNT,
	};

	return weight_types[weight].counts_samples ? AMOUNT_SAMPLES
						   : by_unit[weight_types[weight].unit];
}

const char *amount_unit(enum weight_type weight)
{
	const char *const units[] = {
		[AMOUNT_SAMPLES] = "samples",
		[AMOUNT_MS] = "ms",
		[AMOUNT_BYTES] = "bytes",
		[AMOUNT_COUNT] = weight_types[weight].noun,
	};

	return units[amount_style(weight)];
}

struct label amount_label(int64_t amount, enum weight_type weight)
{
	if (amount_style(weight) == AMOUNT_MS)
		return label_ms(amount);
	return amount_style(weight) == AMOUNT_BYTES ? label_bytes(amount) : label_count(amount);
}

struct label amount_with_unit(int64_t amount, enum weight_type weight)
{
	if (amount_style(weight) == AMOUNT_SAMPLES)
		return label_plural(amount, "sample", "samples");
	if (amount_style(weight) == AMOUNT_BYTES)
		return label_bytes(amount);
	return label_format("%s %s", amount_label(amount, weight).text, amount_unit(weight));
}

struct label amount_short(int64_t amount, enum weight_type weight)
{
	double ms = (double)amount / NS_PER_MS;
	double step = amount_style(weight) == AMOUNT_BYTES ? 1024 : 1000;
	double scaled = (double)amount / step;
	const char *prefix = "KMGTPE";

	if (amount_style(weight) == AMOUNT_MS)
		return label_format("%.*f", ms < 1 ? 4 : ms < 99 ? 2 : ms < 9999 ? 1 : 0, ms);
	/* Scripts read the number of samples, so it stays whole even if it is wider. */
	if (amount_style(weight) == AMOUNT_SAMPLES || amount < 1000000)
		return label_format("%" PRId64, amount);
	for (; scaled >= 999.95; prefix++)
		scaled /= step;
	return label_format("%.1f%c", scaled, *prefix);
}

json_t *amount_json(int64_t amount, enum weight_type weight)
{
	return amount_style(weight) == AMOUNT_MS ? json_ms(amount) : json_count(amount);
}
