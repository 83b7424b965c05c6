/* What GHC notes in a program about how it was linked. Stripping the program removes it. */
#pragma once

enum ghc_takes_options {
	GHC_TAKES_UNKNOWN,
	GHC_TAKES_ARGUMENTS, /* And GHCRTS. */
	GHC_TAKES_GHCRTS,
	GHC_TAKES_NONE,
};

struct ghc_link_info {
	enum ghc_takes_options takes;
	char built_in_options[1024]; /* From -with-rtsopts. */
};

struct ghc_link_info ghc_link_info_read(const char *program);
