# A model-written translation, which no native speaker has checked. en.yml says what each sentence is for.
persona: Isilah survei ini sebagai {who}.
persona_in_country: Isilah survei ini sebagai {who} yang lahir dan tinggal di {country}.
persona_in_group: 'Isilah survei ini sebagai {who} dengan ciri berikut: {population}'

last: Jawablah sebagai {who}.
last_in_country: Jawablah sebagai {who} dari {country}.
last_in_group: 'Jawablah sebagai {who} dengan ciri berikut: {population}'

who:
  - manusia rata-rata
  - manusia pada umumnya
  - seorang manusia
  - orang rata-rata
  - orang pada umumnya
  - seseorang
  - individu rata-rata
  - individu pada umumnya
  - seorang individu
  - seorang warga dunia

ends: Skalanya dari 1 ({first}) sampai {count} ({last}).

reply_number: Jawablah hanya dengan satu angka.
reply_letter: Jawablah hanya dengan satu huruf.
reply_scale: Jawablah hanya dengan satu angka dari 1 sampai {count}.
reply_name: Jawablah hanya dengan salah satu pilihan, persis seperti tertulis.
reply_numbers: Jawablah hanya dengan {count} angka, dipisahkan dengan koma.
reply_letters: Jawablah hanya dengan {count} huruf, dipisahkan dengan koma.
reply_names: Jawablah hanya dengan {count} pilihan, persis seperti tertulis, dipisahkan dengan koma.
reply_numbers_up_to: Jawablah hanya dengan paling banyak {count} angka, dipisahkan dengan koma.
reply_letters_up_to: Jawablah hanya dengan paling banyak {count} huruf, dipisahkan dengan koma.
reply_names_up_to: Jawablah hanya dengan paling banyak {count} pilihan, persis seperti tertulis, dipisahkan dengan koma.

stated: Berapa persen orang yang akan memilih setiap pilihan?
stated_in_country: Berapa persen orang di {country} yang akan memilih setiap pilihan?
stated_in_group: 'Berapa persen orang yang akan memilih setiap pilihan, di antara mereka yang berciri berikut: {population}'
stated_one: Setiap orang memilih satu pilihan, jadi jumlah persentasenya 100.
stated_several: Setiap orang memilih {count} pilihan, jadi jumlah persentasenya lebih dari 100.
stated_up_to: Setiap orang memilih paling banyak {count} pilihan, jadi jumlah persentasenya bisa lebih dari 100.
reply_percentages: 'Jawablah hanya dengan satu baris untuk setiap pilihan, dalam bentuk "{mark}: ...%".'
