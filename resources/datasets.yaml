# The data sets that the workflow can fetch: see docs/datasets.md.
format_version: 1

# A name that is not listed below is looked for here, as NAME.zip.
tu:
  url: https://www.chrsmrrs.com/graphkerneldatasets
  credit: TUDataset (Morris et al. 2020); see the README in the archive

# n counts graphs, or the vertices of a transduction data set. The other counts are checked
# after vertices labelled drop_label (hydrogen) have been removed.
datasets:
  MUTAG:
    files:
    - MUTAG.zip
    credit: Debnath et al. 1991; Kriege & Mutzel 2012; TUDataset (Morris et al. 2020)
    n: 188
    positives: 125
    nodes: 3371
    edges: 3721
  CAS:
    files:
    - bursi.gspan
    credit: Kazius, McGuire & Bursi 2005; conversion F. Costa (EDeN)
    n: 4337
    positives: 2401
    nodes: 73283
    edges: 77534
  CPDB:
    files:
    - mutagen.gsp
    credit: Helma, Cramer, Kramer & De Raedt 2004; CPDB (Gold et al.); copy from Saigo lab GLP
    n: 684
    positives: 341
    nodes: 9672
    edges: 9985
  AIDS:
    files:
    - aids_ca_vs_cm.gsp
    credit: NCI DTP AIDS Antiviral Screen (Weislow et al. 1989); copy from sirasirasira/gtb
    drop_label: '4'
    n: 1503
    positives: 422
    nodes: 51101
    edges: 54887
  NCI1:
    files:
    - NCI1.zip
    credit: Wale & Karypis 2006; PubChem; TUDataset (Morris et al. 2020)
    n: 4110
    positives: 2057
    nodes: 122747
    edges: 132753
  NCI109:
    files:
    - NCI109.zip
    credit: Wale & Karypis 2006; PubChem; TUDataset (Morris et al. 2020)
    n: 4127
    positives: 2079
    nodes: 122494
    edges: 132604
  Mutagenicity:
    files:
    - Mutagenicity.zip
    credit: 'Kazius, McGuire & Bursi 2005; Riesen & Bunke 2008 (IAM DB terms: non-commercial research); TUDataset (Morris et al. 2020)'
    n: 4337
    positives: 1936
    nodes: 131488
    edges: 133447
  breast-cancer:
    files:
    - breast-cancer_scale
    credit: LIBSVM data (Chang & Lin); UCI, Wolberg
    n: 683
  diabetes:
    files:
    - diabetes_scale
    credit: LIBSVM data (Chang & Lin); UCI Pima
    n: 768
  fourclass:
    files:
    - fourclass_scale
    credit: LIBSVM data (Chang & Lin); Ho & Kleinberg 1996
    n: 862
  heart:
    files:
    - heart_scale
    credit: LIBSVM data (Chang & Lin); Statlog
    n: 270
  ionosphere:
    files:
    - ionosphere_scale
    credit: LIBSVM data (Chang & Lin); UCI, Sigillito
    n: 351
  sonar:
    files:
    - sonar_scale
    credit: LIBSVM data (Chang & Lin); UCI, Gorman & Sejnowski
    n: 208
  mfeat:
    files:
    - mfeat-fac
    - mfeat-fou
    - mfeat-kar
    - mfeat-mor
    - mfeat-pix
    - mfeat-zer
    credit: R.P.W. Duin; UCI
    n: 2000
  mnist:
    files:
    - t10k-images-idx3-ubyte.gz
    - t10k-labels-idx1-ubyte.gz
    credit: LeCun, Cortes & Burges
    n: 10000
  cora:
    files:
    - cora.zip
    credit: McCallum et al. 2000; Sen et al. 2008 (LINQS)
    n: 2708
  polblogs:
    files:
    - polblogs.zip
    credit: Adamic & Glance 2005; M. Newman
    n: 1490
  # For graphgram's own methods. `targets` and `split` name columns.
  CHEMBL1862_Ki:
    files:
    - CHEMBL1862_Ki.csv
    credit: &potency van Tilborg, Alenicheva & Grisoni 2022 (MoleculeACE, MIT); ChEMBL (CC BY-SA 3.0)
    n: 794
    targets: ['y']
    split: split
  CHEMBL1871_Ki:
    files:
    - CHEMBL1871_Ki.csv
    credit: *potency
    n: 659
    targets: ['y']
    split: split
  CHEMBL204_Ki:
    files:
    - CHEMBL204_Ki.csv
    credit: *potency
    n: 2754
    targets: ['y']
    split: split
  CHEMBL2147_Ki:
    files:
    - CHEMBL2147_Ki.csv
    credit: *potency
    n: 1456
    targets: ['y']
    split: split
  CHEMBL214_Ki:
    files:
    - CHEMBL214_Ki.csv
    credit: *potency
    n: 3317
    targets: ['y']
    split: split
  CHEMBL218_EC50:
    files:
    - CHEMBL218_EC50.csv
    credit: *potency
    n: 1031
    targets: ['y']
    split: split
  CHEMBL219_Ki:
    files:
    - CHEMBL219_Ki.csv
    credit: *potency
    n: 1865
    targets: ['y']
    split: split
  CHEMBL228_Ki:
    files:
    - CHEMBL228_Ki.csv
    credit: *potency
    n: 1704
    targets: ['y']
    split: split
  CHEMBL231_Ki:
    files:
    - CHEMBL231_Ki.csv
    credit: *potency
    n: 973
    targets: ['y']
    split: split
  CHEMBL236_Ki:
    files:
    - CHEMBL236_Ki.csv
    credit: *potency
    n: 2598
    targets: ['y']
    split: split
  CHEMBL237_EC50:
    files:
    - CHEMBL237_EC50.csv
    credit: *potency
    n: 955
    targets: ['y']
    split: split
  CHEMBL244_Ki:
    files:
    - CHEMBL244_Ki.csv
    credit: *potency
    n: 3097
    targets: ['y']
    split: split
  CHEMBL2835_Ki:
    files:
    - CHEMBL2835_Ki.csv
    credit: *potency
    n: 615
    targets: ['y']
    split: split
  CHEMBL3979_EC50:
    files:
    - CHEMBL3979_EC50.csv
    credit: *potency
    n: 1125
    targets: ['y']
    split: split
  CHEMBL4203_Ki:
    files:
    - CHEMBL4203_Ki.csv
    credit: *potency
    n: 731
    targets: ['y']
    split: split
  ESOL:
    files:
    - delaney-processed.csv
    credit: Delaney 2004; MoleculeNet (Wu et al. 2018)
    n: 1128
    targets: [measured log solubility in mols per litre]
  Lipophilicity:
    files:
    - Lipophilicity.csv
    credit: AstraZeneca, in ChEMBL; MoleculeNet (Wu et al. 2018)
    n: 4200
    targets: [exp]
  tox21:
    files:
    - tox21.csv
    credit: Tox21 Data Challenge 2014; MoleculeNet (Wu et al. 2018)
    n: 7831
    targets: [NR-AR, NR-AR-LBD, NR-AhR, NR-Aromatase, NR-ER, NR-ER-LBD, NR-PPAR-gamma, SR-ARE, SR-ATAD5, SR-HSE, SR-MMP, SR-p53]
  HIV:
    files:
    - HIV.csv
    credit: NCI DTP; MoleculeNet (Wu et al. 2018)
    n: 41127
    targets: [HIV_active]
  Letter-med:
    files:
    - Letter-med.zip
    credit: 'Riesen & Bunke 2008 (IAM DB terms: non-commercial research); TUDataset (Morris et al. 2020)'
    n: 2250
  chameleon_filtered:
    files:
    - chameleon_filtered.npz
    credit: Rozemberczki et al. 2021; Platonov et al. 2023 (MIT)
    n: 890
  minesweeper:
    files:
    - minesweeper.npz
    credit: Platonov et al. 2023 (MIT)
    n: 10000

# Addresses are tried in order. Archives get repacked, so they are verified by their members.
# A LIBSVM file whose checksum has not been confirmed upstream may pass by its `content` instead.
files:
  MUTAG.zip:
    urls:
    - https://www.chrsmrrs.com/graphkerneldatasets/MUTAG.zip
    - https://raw.githubusercontent.com/xujing1994/Explanability_bkd_gnn/71a6f54df60a829990af335ee6bad50ca73dfb5c/data/MUTAG.zip
    members:
      MUTAG_A.txt: d9656ca7493f3445d737c711710bb36fd432dddd1c0ea32e1d4713c86ebd28e2
      MUTAG_edge_labels.txt: 4669ce755075ff86c3240709345745886400908fa637a49310459b9c267b3e56
      MUTAG_graph_indicator.txt: 7d520a4d6c7961c0cdeabe076d8fe27e795b6d373485c9a2b744987e560a2056
      MUTAG_graph_labels.txt: a1518ea39ba3426bd42f57396b9c4baffe68e9adc718caeeab0119c6591a5f2c
      MUTAG_node_labels.txt: 678f429965490e84dd27713017538c995fc05d1621beac910848b600015ee863
  bursi.gspan:
    urls:
    - http://www.bioinf.uni-freiburg.de/~costa/bursi.gspan
    - https://raw.githubusercontent.com/fabriziocosta/EDeN/6878b1fcacab288979ebced2acdfebba4e796812/examples/bursi.gspan
    sha256: f12ea14f278f36605f5cbff5e237486bb549791f0f3fc215a79fcc21dab760e6
  mutagen.gsp:
    urls:
    - https://raw.githubusercontent.com/axot/GLP/aba9d06ba52c2fbfd1bf22ef4dab9415645f4b7d/data/mutagen.gsp
    sha256: 2bb48a63b1842aee2d3ef8b06233f1a7180664dd323c84a087b7a8249e616575
  aids_ca_vs_cm.gsp:
    urls:
    - https://raw.githubusercontent.com/sirasirasira/gtb/ac970e362df33cba269016eb83e14c1b24caceca/original/package/data/aids_ca_vs_cm.gsp
    sha256: 820492040f3f756eafa31bbe0b2dc0e90bb673d5f9635cef49a5f83b54359cd2
  NCI1.zip:
    urls:
    - https://www.chrsmrrs.com/graphkerneldatasets/NCI1.zip
    - https://raw.githubusercontent.com/xujing1994/Explanability_bkd_gnn/71a6f54df60a829990af335ee6bad50ca73dfb5c/data/NCI1.zip
    members:
      NCI1_A.txt: 2c028eda59a5fe96e2265a63d9ac236901bd9a7dc658498be13cd704a703076d
      NCI1_graph_indicator.txt: ffe5acfa754b057d5ce0dc725c5aadb631628161886cc040d38c719635257dc5
      NCI1_graph_labels.txt: fae44681e70113f496256ae87eaac33b7836e3a97fe8e023933b84fde6a5c8a2
      NCI1_node_labels.txt: dc0a22b6cbff0c939de00373e823977ba32b358f560e4288d7602f7b51407ee2
  NCI109.zip:
    urls:
    - https://www.chrsmrrs.com/graphkerneldatasets/NCI109.zip
    - https://raw.githubusercontent.com/bknyaz/graph_nn/42424688d23f34f6b6e9b4c110f3381c02198312/data/NCI109.zip
    members:
      NCI109_A.txt: 9c0ae8c1e631f771663de1e095eb36604f4feeb512e46b90b0409f05f876bab6
      NCI109_graph_indicator.txt: f86bb0249bf985be397f46c493879022cb068b1d4331215151442de1738c9163
      NCI109_graph_labels.txt: 8ab9932d5347b935e3aaa7be2f787cc78860fa1af9df836dd3f03cde6939b640
      NCI109_node_labels.txt: d2ceda711b4ea4218909e5527325374d7e50c698b0d8a22567390a5526dbd6bc
  Mutagenicity.zip:
    urls:
    - https://www.chrsmrrs.com/graphkerneldatasets/Mutagenicity.zip
    - https://raw.githubusercontent.com/xujing1994/Explanability_bkd_gnn/71a6f54df60a829990af335ee6bad50ca73dfb5c/data/Mutagenicity.zip
    members:
      Mutagenicity_A.txt: ae85e22b4b898ebd819d2ed3adc8f06a7bf1cda746b333086472d19b36711145
      Mutagenicity_edge_labels.txt: bf8e783386ac22e6033bbce56d765c0a4336649bd590a6f1e467b27b549f2114
      Mutagenicity_graph_indicator.txt: 88b2d83ff10fad75b3280654061e965976f74e75620058c371ed23567236b4bc
      Mutagenicity_graph_labels.txt: b604c7dcbfdf89193901e32abdcbf9b5b92137414ce22231f00ed65d48ec48f9
      Mutagenicity_node_labels.txt: b429ec418c831d02dc3088b2fe08d11214627850d2bbdacfa9797c0510e70ae7
  breast-cancer_scale:
    urls:
    - https://raw.githubusercontent.com/ludc/rltorch/d353f70be6844bf32601383d385fd21db3d17c55/torch/tutorials/datasets/breast-cancer_scale
    - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/breast-cancer_scale
    sha256: 3c90cd8f884810a0ff2eaf2cc7aabf09073f33c2dfcf113d826a13ca60b257ad
    content: {class_sizes: [444, 239], features: 10, nonzero_values: 6830, absolute_sum: 5336.8}
  diabetes_scale:
    urls:
    - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/diabetes_scale
    sha256: 0c07eb4c49e7a8ffb9c9f25095ac3022df2ca85b0dcb7d294c3ddea69f392cba
  fourclass_scale:
    urls:
    - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/fourclass_scale
    - https://raw.githubusercontent.com/wxwidget/logistic_regression/a26e3dcaa9f39dc47f5332014853b2faa04a7ac9/data/fourclass_scale
    sha256: e27b003cd53d3141f8266b7e1db0d43e69f2824cc94c1d885fb27c8f2145a511
  heart_scale:
    urls:
    - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/heart_scale
    - https://raw.githubusercontent.com/wxwidget/logistic_regression/a26e3dcaa9f39dc47f5332014853b2faa04a7ac9/data/heart_scale
    sha256: 5defa0a4c4c5bdaf3f55ae3828310252e8565c13ee37ce279e0b86d82e7f4ce9
  ionosphere_scale:
    urls:
    - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/ionosphere_scale
    sha256: f7751584264819b6ea908d513180cec6f9d9fad0d54e7f5693407da1e2eaece1
    content: {class_sizes: [126, 225], features: 34, nonzero_values: 10551, absolute_sum: 5876.2}
  sonar_scale:
    urls:
    - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/sonar_scale
    sha256: 037cfd45bb601292b0ecfa6d21ac0ebe61564d85cfe6d4dd61f221b9157174c5
  mfeat-fac:
    urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/mfeat/mfeat-fac
    - https://raw.githubusercontent.com/psterzinger/MDYPL/bb4f4044ef654d9e83a72394b85c88d1d9010210/data/mfeat-fac
    sha256: 83be9bc9fd50c6dd0b0532f6b6101956f1cf51c71b33f22d3f0cd2b5befb31b5
  mfeat-fou:
    urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/mfeat/mfeat-fou
    - https://raw.githubusercontent.com/psterzinger/MDYPL/bb4f4044ef654d9e83a72394b85c88d1d9010210/data/mfeat-fou
    sha256: d2bed48a4d302efe77bd80d52e16a211e99efe6fee9baf1c28dcc199c43c50ad
  mfeat-kar:
    urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/mfeat/mfeat-kar
    - https://raw.githubusercontent.com/psterzinger/MDYPL/bb4f4044ef654d9e83a72394b85c88d1d9010210/data/mfeat-kar
    sha256: db832668544497d0c06a2c1d1bfa0e17ba672812b7cfa6ed19f0941e19e1d7fa
  mfeat-mor:
    urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/mfeat/mfeat-mor
    - https://raw.githubusercontent.com/psterzinger/MDYPL/bb4f4044ef654d9e83a72394b85c88d1d9010210/data/mfeat-mor
    sha256: 8767b326d874f096de06d525a2df4e610f4e9dfe91e29c250d8a3054907e3b61
  mfeat-pix:
    urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/mfeat/mfeat-pix
    - https://raw.githubusercontent.com/psterzinger/MDYPL/bb4f4044ef654d9e83a72394b85c88d1d9010210/data/mfeat-pix
    sha256: 70a1cd033add46614464a8740ddc23c3693765985bde52ccb6b702bff23b64f1
  mfeat-zer:
    urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/mfeat/mfeat-zer
    - https://raw.githubusercontent.com/psterzinger/MDYPL/bb4f4044ef654d9e83a72394b85c88d1d9010210/data/mfeat-zer
    sha256: d4a0e302f2f61e823b906f78818c7c0ef078c0bbc23022affd6607d60ecfe4f3
  t10k-images-idx3-ubyte.gz:
    urls:
    - https://ossci-datasets.s3.amazonaws.com/mnist/t10k-images-idx3-ubyte.gz
    - https://raw.githubusercontent.com/fgnt/mnist/ae608a02b796c9ee908c082585a5f006fe05258e/t10k-images-idx3-ubyte.gz
    sha256: 8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6
  t10k-labels-idx1-ubyte.gz:
    urls:
    - https://ossci-datasets.s3.amazonaws.com/mnist/t10k-labels-idx1-ubyte.gz
    - https://raw.githubusercontent.com/fgnt/mnist/ae608a02b796c9ee908c082585a5f006fe05258e/t10k-labels-idx1-ubyte.gz
    sha256: f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6
  cora.zip:
    urls:
    - https://raw.githubusercontent.com/paologentleman/Graph-Attention-Networks/af71700de635b274b7e1625854a5f5207e875eb5/data/cora.zip
    - https://linqs-data.soe.ucsc.edu/public/lbc/cora.tgz
    members:
      cora.cites: ec1a372391b7f0f60a6aff0084e8abd8f19f0faa7e1f2441a41c492042d5945e
      cora.content: b8ebed0fd45e53995abafd1b70cf6a9fcc8f86abc5826d69b97fe6ca46e9c8ee
  polblogs.zip:
    urls:
    - https://raw.githubusercontent.com/dam-grassman/community-project/0f497d40f8125cae9c789057eac198c845bddbe2/polblogs.zip
    - https://websites.umich.edu/~mejn/netdata/polblogs.zip
    members:
      polblogs.gml: bd83e3dd2397a57d2252cc212524c21fee6708663136898d4ace523224bdc632
  CHEMBL1862_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL1862_Ki.csv
    sha256: c69adcbb021591ba2c564df1e9eb55d465b3c51e78d0237ec0527942eb20cfdb
  CHEMBL1871_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL1871_Ki.csv
    sha256: 49d7f824fdbbc1c87fc69e239934558ac7e8612ca4c7e034314600b0b7c51821
  CHEMBL204_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL204_Ki.csv
    sha256: 54da2410087fb6a7d39e327e06af9b63044121bffbae9e3a8b61589217544e05
  CHEMBL2147_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL2147_Ki.csv
    sha256: 33a1ff7d4b2a9ca684550b74148a2e0674e0810b48a7d8deacf44881b00d2b2a
  CHEMBL214_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL214_Ki.csv
    sha256: 6d412099986b7b9769d878a6fd9a6cf137f257455a87610a4f35b00daa86758f
  CHEMBL218_EC50.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL218_EC50.csv
    sha256: 2cad0b9bde956e6ce9b0cff150f674270bebf4c52afce7aaa74abdaaccc192c2
  CHEMBL219_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL219_Ki.csv
    sha256: 12bdaa25aff44ec4abef3b09199338405074ef39677843b7f46a006b8938f307
  CHEMBL228_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL228_Ki.csv
    sha256: 7251c50e7eb40080edb762b3ee5bd37e10046ea121a52ff8e0e9eb0a7a0b76c2
  CHEMBL231_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL231_Ki.csv
    sha256: 878adc58fce97794d5df1352c2f17631906007d8228c7f7f132360e49e811260
  CHEMBL236_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL236_Ki.csv
    sha256: c40c6e987e6caf5019faf7aa19eee82ec9b500d51650d031bab473c6425601ee
  CHEMBL237_EC50.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL237_EC50.csv
    sha256: dd5ef9a0cf3157f337b520d271d18ffd58bd4df2436203e4ccb1b241cfa6c9e7
  CHEMBL244_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL244_Ki.csv
    sha256: b296c5956c9b3659fa039f057ebcb617919acd759c9255ed72bee917d99b4ef2
  CHEMBL2835_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL2835_Ki.csv
    sha256: 0c2226e533a9aad3ce59c48f90fca3b13910764dbc030ae4cdcb2f656cad5ec6
  CHEMBL3979_EC50.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL3979_EC50.csv
    sha256: c351194eefbac48e0d4315cce44ff6731fc0b6a9a4d851e7b47cf9a81fd8cced
  CHEMBL4203_Ki.csv:
    urls:
    - https://raw.githubusercontent.com/molML/MoleculeACE/7e6de0bd2968c56589c580f2a397f01c531ede26/MoleculeACE/Data/benchmark_data/CHEMBL4203_Ki.csv
    sha256: f056efe7d24b98b789281ec07adb7a0118683ba5d8833c9fa296ddf8b438e3b2
  delaney-processed.csv:
    urls:
    - https://raw.githubusercontent.com/OpenDrugAI/AttentiveFP/dda6708342ffe255ded73c459ad64214a4615542/data/delaney-processed.csv
    sha256: 8c06a76f0c6487d29ab0f903e6a7a7139f189ab3c1178f159c8be8964602f189
  Lipophilicity.csv:
    urls:
    - https://raw.githubusercontent.com/OpenDrugAI/AttentiveFP/dda6708342ffe255ded73c459ad64214a4615542/data/Lipophilicity.csv
    sha256: aed41590cb30609d51d8e08ad3ff06495a76e80e211358801f596b10da69bacd
  tox21.csv:
    urls:
    - https://raw.githubusercontent.com/OpenDrugAI/AttentiveFP/dda6708342ffe255ded73c459ad64214a4615542/data/tox21.csv
    sha256: 7d7e7facd853a63e79ddce4e9c3fcb7a0d83a1c300b603031c0f2c64fbe77761
  HIV.csv:
    urls:
    - https://deepchemdata.s3-us-west-1.amazonaws.com/datasets/HIV.csv
    - https://raw.githubusercontent.com/OpenDrugAI/AttentiveFP/dda6708342ffe255ded73c459ad64214a4615542/data/HIV.csv
    sha256: 9ffa7fe57dc86c342627ee1d5255e937e2ab812393c73c4d16c697022f6e1d22
  Letter-med.zip:
    urls:
    - https://raw.githubusercontent.com/bknyaz/graph_nn/72eaa1c6bd70a90fde772ad4a21049ccd6bc97a2/data/Letter-med.zip
    - https://www.chrsmrrs.com/graphkerneldatasets/Letter-med.zip
    members:
      Letter-med_A.txt: 382924343ed5713631ede688c95562a6c898df2f404f9f2686160cd7c8789623
      Letter-med_graph_indicator.txt: cb7be208e71d47751e02425de350d4d58876cab58892d1676fecb610bf8f26f8
      Letter-med_graph_labels.txt: 36dc3e83a6f10ba724c1b5c4ebd100888ed3ecf4061223a9442c67b03d6fea31
      Letter-med_node_attributes.txt: 265fe55393f0a99466c60929da32c3f1a46328db23e747e685f8438b08f75043
  chameleon_filtered.npz:
    urls:
    - https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data/chameleon_filtered.npz
    sha256: bf46f07e1fb5249280447e5fe3100f3e82fc4b93ad1e13ffcfdec924b6ac0bb5
  minesweeper.npz:
    urls:
    - https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data/minesweeper.npz
    sha256: e664c8dacf1e8ac466c2c09ed4b237bd2c5541f47a6eae9c6092cb87f16412b3
