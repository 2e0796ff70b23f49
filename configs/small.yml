# The corpora of scripts/small.py. configs/assets.yml has their addresses and credits.
# Each set is a file and the most sentences to draw from it. null keeps the file as it is.
en-music:
  lang: en
  vectors: en_core_web_md
  sets: {train: [train.txt, 100], dev: [dev.txt, 50], test: [test.txt, 800]}
en-science:
  lang: en
  vectors: en_core_web_md
  sets: {train: [train.txt, 200], dev: [dev.txt, 50], test: [test.txt, 800]}
en-disease:
  lang: en
  vectors: en_core_web_md
  sets: {train: [train.tsv, 500], dev: [devel.tsv, 125], test: [test.tsv, 800]}
nl-news:
  lang: nl
  vectors: nl_core_news_md
  asset: conll2002
  columns: [0, 2]
  sets: &nl {train: [ned.train, 500], dev: [ned.testa, 125], test: [ned.testb, 800]}
hr-news:
  lang: hr
  vectors: hr_core_news_md
  columns: [1, 2]
  sets:
    train: [hr_set-ud-train.iob2, 500]
    dev: [hr_set-ud-dev.iob2, 125]
    test: [hr_set-ud-test.iob2, 800]
zh-wiki:
  lang: zh
  vectors: zh_core_web_md
  columns: [1, 2]
  sets: &zh
    train: [zh_gsdsimp-ud-train.iob2, 500]
    dev: [zh_gsdsimp-ud-dev.iob2, 125]
    test: [zh_gsdsimp-ud-test.iob2, 800]
en-contracts:
  lang: en
  vectors: en_core_web_md
  sets: {train: [FIN5.txt, null], test: [FIN3.txt, null]}
zh-characters:
  lang: xx
  vectors: zh_core_web_md
  asset: zh-wiki
  variant: characters
  columns: [1, 2]
  sets: *zh
nl-particles:
  lang: nl
  vectors: nl_core_news_md
  asset: conll2002
  variant: particles
  columns: [0, 2]
  sets: *nl
nl-conll:
  lang: nl
  vectors: nl_core_news_md
  asset: conll2002
  sets: {train: [ned.train, null], dev: [ned.testa, null], test: [ned.testb, null]}
