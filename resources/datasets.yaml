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

# Addresses are tried in order. Archives get repacked, so they are verified by their members.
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
    - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/breast-cancer_scale
    - https://raw.githubusercontent.com/ludc/rltorch/d353f70be6844bf32601383d385fd21db3d17c55/torch/tutorials/datasets/breast-cancer_scale
    sha256: 3c90cd8f884810a0ff2eaf2cc7aabf09073f33c2dfcf113d826a13ca60b257ad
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
