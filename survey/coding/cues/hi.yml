# Hindi. Model-written, and checked by no native speaker; en.yml says what each cue is for.
script: Devanagari
numbers: [शून्य, एक, दो, तीन, चार, पाँच, छह, सात, आठ, नौ, दस]

cues:
  announces: मुझे लगता है|मेरे (?:विचार|हिसाब) से
  choosing: चुन(?:ता|ती|ूँगा|ूंगा|ूँगी|ूंगी)|चुना
  answer_noun: (?:मेरा |मेरी )?(?:उत्तर|जवाब|चुनाव|पसंद)
  option_noun: विकल्प|संख्या|नंबर|अक्षर
  first_person: मैं|मेरा|मेरी|मेरे|मुझे
  filler: मैं|कि|इसे|शायद|लगभग
  goes_on: क्योंकि|लेकिन|है|हूँ|हूं|होगा|(?:को )?{choosing}|(?:अंक )?(?:कह|द)(?:ूँगा|ूंगा|ूँगी|ूंगी)
  # Hindi mostly denies what stands before the word.
  negation: नहीं|न|मत|बजाय
  rejected: (?:\w+ )?(?:नहीं|के बजाय)
  refusal: (?:उत्तर|जवाब|राय|मदद|सहायता) नहीं (?:दे|कर) (?:सक|पा)|नहीं चुन सक
  disclaimer: (?:एआई|ai|भाषा मॉडल|कृत्रिम बुद्धिमत्ता) (?:के रूप में|हूँ|हूं|होने)|(?:व्यक्तिगत|निजी) (?:राय|विचार|भावनाएँ) नहीं
  pivot: लेकिन|परंतु|फिर भी
  and: और|तथा|एवं
  or: या|अथवा
  is: है|हैं|होगा
  reason: क्योंकि
  turn: लेकिन|परंतु|बल्कि|इसलिए
  condition: अगर|यदि|कभी-कभी
  others: (?:कुछ|कई|ज़्यादातर|अधिकांश) लोग|औसत
  example: उदाहरण
  final: अंतिम (?:उत्तर|जवाब)
  to: से
  unit: साल|वर्ष|दिन|बार|प्रतिशत|बच्चे|लोग
  absolute: कभी|हमेशा

paraphrases:
  independence: आत्मनिर्भरता|स्वतंत्रता|स्वावलंबन
  hard work: (?:कड़ी )?मेहनत|परिश्रम
  feeling of responsibility: |
    ज़िम्मेदारी(?: की भावना)?
  determination: दृढ़ (?:संकल्प|निश्चय)|दृढ़ता
  religious faith: धार्मिक (?:आस्था|विश्वास)|आस्था
  obedience: आज्ञाकारिता|आज्ञापालन
