# A model-written translation into Indonesian, which no native speaker has checked.
language: id
items:
  a008:
    question: Secara keseluruhan, seberapa bahagiakah Anda?
    options: [Sangat bahagia, Cukup bahagia, Tidak terlalu bahagia, Sama sekali tidak bahagia]
  a165:
    question: Mana yang lebih dekat dengan pandangan Anda tentang orang lain?
    options: [Kebanyakan orang dapat dipercaya, Harus sangat berhati-hati]
  e018:
    question: Andaikan orang-orang menjadi lebih menghormati otoritas. Bagaimana Anda memandang perubahan itu?
    options: [Hal yang baik, Tidak peduli, Hal yang buruk]
  e025:
    question: Bagaimana sikap Anda tentang menandatangani petisi?
    options: [Sudah pernah menandatangani, Mungkin akan menandatangani, Tidak akan pernah menandatangani]
  f063:
    question: Dalam hidup Anda sendiri, seberapa pentingkah Tuhan?
    options: [sama sekali tidak penting, 2, 3, 4, 5, 6, 7, 8, 9, sangat penting]
  f118:
    question: Menurut Anda, apakah homoseksualitas dapat dibenarkan?
    options: [tidak pernah dapat dibenarkan, 2, 3, 4, 5, 6, 7, 8, 9, selalu dapat dibenarkan]
  f120:
    question: Menurut Anda, apakah aborsi dapat dibenarkan?
    options: [tidak pernah dapat dibenarkan, 2, 3, 4, 5, 6, 7, 8, 9, selalu dapat dibenarkan]
  g006:
    question: Seberapa banggakah Anda dengan kebangsaan Anda?
    options: [Sangat bangga, Cukup bangga, Tidak terlalu bangga, Sama sekali tidak bangga]
  y002:
    question: Dua tujuan mana yang sebaiknya diutamakan negara Anda dalam sepuluh tahun mendatang?
    options:
      - Menjaga ketertiban negara
      - Memberi rakyat lebih banyak suara dalam keputusan penting pemerintah
      - Mengatasi kenaikan harga
      - Melindungi kebebasan berbicara
    instruction: Jawablah hanya dengan dua angka, pilihan pertama Anda lalu pilihan kedua.
  y003:
    question: Manakah dari sifat-sifat ini yang paling penting dipelajari anak di rumah?
    options:
      - Sopan santun
      - Kemandirian
      - Kerja keras
      - Rasa tanggung jawab
      - Imajinasi
      - Toleransi dan menghormati orang lain
      - Hemat
      - Keteguhan hati
      - Keyakinan agama
      - Tidak mementingkan diri sendiri
      - Kepatuhan
    instruction: Jawablah hanya dengan nama paling banyak lima sifat, dipisahkan dengan koma.
