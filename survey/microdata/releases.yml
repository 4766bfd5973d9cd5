# Where the releases of the World Values Survey and the European Values Study keep the items of `iw10`.

# ranks: the columns of a first choice, a second, and so on. mentions: a column for each option, in order.
# off_scale: codes that are no answer to the item, and yet no sign of a faulty file.
items:
  g006:
    off_scale: [5]  # not a national of the country
  y002:
    ranks: [first_aim, second_aim]
  y003:
    mentions: [manners, independence, hard_work, responsibility, imagination, tolerance, thrift,
      determination, faith, unselfishness, obedience]

# What the codes mean, for files without value labels.
labels:
  sex: {1: Male, 2: Female}

# The wave of the World Values Survey that each wave of the European Values Study coincides with.
evs_waves: {1: 1, 2: 2, 3: 4, 4: 5, 5: 7}

# marks: a file with all the columns of any one list is of this release, whichever items it holds.
# wave: set where the whole release is one wave.
releases:
  - name: WVS or EVS trend
    marks: [[S003], [S017]]
    headers:
      <<: &common {a008: A008, a165: A165, e018: E018, e025: E025, f063: F063, f118: F118, f120: F120,
        g006: G006, y002: Y002, y003: Y003, first_aim: E003, second_aim: E004, manners: A027,
        independence: A029, hard_work: A030, responsibility: A032, imagination: A034, tolerance: A035,
        thrift: A038, determination: A039, faith: A040, unselfishness: A041, obedience: A042,
        sex: X001, age: X003}
      country: S003
      year: S020
      weight: S017
      wave: S002VS
      wvs_wave: S002
      evs_wave: S002EVS
  - name: Joint EVS/WVS
    marks: [[gwght]]
    wave: 7
    headers: {<<: *common, country: cntry, year: year, weight: gwght}
  - name: WVS wave 7
    marks: [[B_COUNTRY], [W_WEIGHT]]
    wave: 7
    headers: {a008: Q46, a165: Q57, e018: Q45, e025: Q209, f063: Q164, f118: Q182, f120: Q184,
      g006: Q254, y002: Y002, y003: Y003, first_aim: Q154, second_aim: Q155, manners: Q7,
      independence: Q8, hard_work: Q9, responsibility: Q10, imagination: Q11, tolerance: Q12,
      thrift: Q13, determination: Q14, faith: Q15, unselfishness: Q16, obedience: Q17,
      sex: Q260, age: Q262, country: B_COUNTRY, year: A_YEAR, weight: W_WEIGHT, wave: A_WAVE}
  - name: WVS wave 6  # Its card of child qualities has no good manners.
    marks: [[V2, V258, V262]]
    wave: 6
    headers: {a008: V10, a165: V24, e018: V69, e025: V85, f063: V152, f118: V203, f120: V204,
      g006: V211, y002: Y002, y003: Y003, first_aim: V62, second_aim: V63,
      independence: V12, hard_work: V13, responsibility: V14, imagination: V15, tolerance: V16,
      thrift: V17, determination: V18, faith: V19, unselfishness: V20, obedience: V21,
      sex: V240, age: V242, country: V2, year: V262, weight: V258, wave: V1}
