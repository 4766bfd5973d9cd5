# Model-written. Countries and languages are recognised by their Unicode CLDR names in each language that has
# a file here, even an empty one. A file adds what the CLDR lacks, with countries by their numeric codes:
#   in_sentence: the everyday name for a prompt. Changing one means that stored answers cannot be resumed.
#   aliases: further names by which a country is recognised.
#   language_aliases: further names of the language itself.
#   peoples: words that name a people here, and so are no country, though they are one in another language.
in_sentence:
  70: Bosnia and Herzegovina
  158: Taiwan
  214: the Dominican Republic
  344: Hong Kong
  446: Macau
  462: the Maldives
  528: the Netherlands
  608: the Philippines
  784: the United Arab Emirates
  840: the United States
  909: Northern Ireland
peoples: [Israeli, Omani, Somali, Yemeni]
