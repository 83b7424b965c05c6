AllCops:
  TargetRubyVersion: 2.6 # What JRuby 9.3 speaks.
  NewCops: disable
  SuggestExtensions: false

Layout/LineLength:
  Max: 110
Style/StringLiterals:
  EnforcedStyle: double_quotes
Style/StringLiteralsInInterpolation:
  Enabled: false
Style/Documentation:
  Enabled: false
Style/FormatStringToken:
  Enabled: false
Style/NumericPredicate:
  Enabled: false
Metrics:
  Enabled: false

# Workloads are shaped for what they measure, line by line; only mistakes count there.
Style:
  Exclude: ["tests/workloads/**/*", "agents/ruby/loader.rb"]
Layout:
  Exclude: ["tests/workloads/**/*"]
Naming:
  Exclude: ["tests/workloads/**/*"]
Security/Eval:
  Exclude: ["tests/workloads/**/*"]
