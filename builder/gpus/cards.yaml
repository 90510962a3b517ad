# Compute capability: a pattern for the names of the GPUs that have it. A name is matched in lower case, with a space
# between letters and digits and no other separator. The first match wins.
# The common models agree with NixOS/nixpkgs (cuda-modules, bootstrap/cuda.nix). The others have no checked source.
models:
  "12.1": 'gb 10|dgx spark'
  "12.0": 'rtx 50[5-9]0|rtx pro \d+'
  "10.3": 'g?b 300'
  "10.0": 'g?b [12]00'
  "9.0": 'g?h (100|200|800|20)'
  "8.9": 'rtx 40[5-9]0|l (4|40|20|2)|rtx \d+ (sff )?ada'
  "8.6": 'rtx (30[5-9]0|2050)|rtx a \d+|a (2|10|16|40|[2456]000|[45]500)'
  "8.0": 'a (100|800|30)'
  "7.5": 't (4|400|500|600|1000|1200|2000)|rtx 20[6-8]0|gtx 16[356]0|titan rtx|rtx [34568]000|mx [45]50'
  "7.0": 'g?v 100|titan v'
  "6.0": 'g?p 100'
  "6.1": 'gtx? 10[35-8]0|titan xp|titan x pascal|p (4|40|400|600|620|[12456]000|2200)|mx ([12]50|3[35]0)'
  "5.0": 'gtx (750|9[56]0 m)|m 10|k (620|1200|2200)|940 m|mx 1[13]0'
  "5.2": 'gtx 9[5-8]0|titan x|m (4|6|40|60|[2456]000)'
  "3.7": 'k 80'
  "3.5": 'k (20|40)|gtx (780|titan)'

# The capabilities of Jetson boards and of older cards, which are given by number. Not checked against a source.
without_models: ["2.0", "2.1", "3.0", "3.2", "5.3", "6.2", "7.2", "8.7", "11.0"]
