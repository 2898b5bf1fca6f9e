# Written by `scripts/feedstock bump`.
format: 2
version: 0.12.0
pythons: ['3.12', '3.13', '3.14']
source: null
toolkits:
  cuda12:
    pins: {cuda-cudart: 12.9.79, cuda-cupti: 12.9.79, cuda-nvrtc: 12.9.86, libcublas: 12.9.2.10, libcufft: 11.4.1.4, libcusolver: 11.7.5.82, libcusparse: 12.5.10.65, libnvjitlink: 12.9.86, nccl: 2.32.3.1}
    cudnn: {'9.10': 9.10.2.21}
    oldest:
      cuda: '12.6'
      pins: {cuda-cudart: 12.6.77, cuda-cupti: 12.6.80, cuda-nvrtc: 12.6.85, libcublas: 12.6.4.1, libcufft: 11.3.0.4, libcusolver: 11.7.1.2, libcusparse: 12.5.4.2, libnvjitlink: 12.6.85, nccl: 2.26.2.1}
      unexported: []
  cuda13:
    pins: {cuda-cudart: 13.1.80, cuda-cupti: 13.1.115, cuda-nvrtc: 13.1.115, libcublas: 13.2.1.1, libcufft: 12.1.0.78, libcusolver: 12.0.9.81, libcusparse: 12.7.3.1, libnvjitlink: 13.2.51, nccl: 2.29.3.1}
    cudnn: {'9.12': 9.12.0.46, '9.20': 9.20.0.48}
    oldest:
      cuda: '13.0'
      pins: {cuda-cudart: 13.0.96, cuda-cupti: 13.0.85, cuda-nvrtc: 13.0.88, libcublas: 13.1.0.3, libcufft: 12.0.0.61, libcusolver: 12.0.4.66, libcusparse: 12.6.3.3, libnvjitlink: 13.0.88, nccl: 2.29.3.1}
      unexported: [cuda-cupti]
projects:
  jax:
    version: 0.12.0
    floors_from: jax-0.12.0-py3-none-any.whl
    python: '>=3.12'
    requires: {ml_dtypes: '>=0.5.0', numpy: '>=2.2', opt_einsum: '', scipy: '>=1.15'}
    optional: {}
    system: {}
    wheels:
      any:
        any: {file: jax-0.12.0-py3-none-any.whl, sha256: 758dd93b8c0682572fc9211da0e9441f73a9522ab315a4c9dbdd14673416f809, size: 3466931}
  jaxlib:
    version: 0.12.0
    floors_from: jaxlib-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {scipy: '>=1.14', numpy: '>=2.0', ml_dtypes: '>=0.5.0'}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27', osx-arm64: '11.0'}
    wheels:
      linux-64:
        '3.12': {file: jaxlib-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: d419724cd5ad0da933ec56b086a04df28501fbd7b99816ef42be1335785b5134, size: 86848459}
        '3.13': {file: jaxlib-0.12.0-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 595e642efe8277a1cb0dacdd0b152354a32dc54688b1446daa1d4b42e4b8a8f0, size: 86849485}
        '3.14': {file: jaxlib-0.12.0-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 2f98ba66694e8f22277ad5bb7914882370ec7f9034f90db21ad0e3db9f1b6863, size: 86851231}
        3.14t: {file: jaxlib-0.12.0-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: c76c9a512938fef8197bd84e6727fc91f525c0b325cd0ec360d079b7c3010992, size: 86944680}
        '3.15': {file: jaxlib-0.12.0-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 16445bff7f29b734d89b5f94652f1a9192eeb88a4d858157a28606fcc50ec7f6, size: 86854329}
        3.15t: {file: jaxlib-0.12.0-cp315-cp315t-manylinux_2_27_x86_64.whl, sha256: 94bfa3b2998f9d9ada008d25565d757af70a2dd3e7bcb133f746ecc42fcb62f6, size: 86944901}
      linux-aarch64:
        '3.12': {file: jaxlib-0.12.0-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: 6a7b70d0da8c5cb02fcbbbee90579a2814f990a5b369889e05b9d8f992470fc4, size: 80857908}
        '3.13': {file: jaxlib-0.12.0-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 4c9116ff873e23d0ea793b9d8f819435eb609e09b8ab5ad63076dc985f7da99c, size: 80858142}
        '3.14': {file: jaxlib-0.12.0-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: 6e8b29aa8504634b46b7991e3c6b10b3b8a01ecb692896e68c3d88ce6174514c, size: 80859639}
        3.14t: {file: jaxlib-0.12.0-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: ea9747f2f36e10fdfd69478636da349ba0b228037d1942a49a69d6dd8b29cd31, size: 80953610}
        '3.15': {file: jaxlib-0.12.0-cp315-cp315-manylinux_2_27_aarch64.whl, sha256: b4024050ec0ee9924bdbee3f47792a8c2ac30c6e381a0f1d425205c9d620af52, size: 80859197}
        3.15t: {file: jaxlib-0.12.0-cp315-cp315t-manylinux_2_27_aarch64.whl, sha256: 311b3fb7c2b5814b2ac883f3eed89263daf9a81cb156c5571e10865ec7f75f08, size: 80951554}
      osx-arm64:
        '3.12': {file: jaxlib-0.12.0-cp312-cp312-macosx_11_0_arm64.whl, sha256: d0008267aa542fdcb3d3bb4f95aa3fb29bdefbff18a069393a2e3e64946e7a0d, size: 60710428}
        '3.13': {file: jaxlib-0.12.0-cp313-cp313-macosx_11_0_arm64.whl, sha256: 25fb46d89277e08028db9dcb542b2e2e8377cb387fa57457c58f88fb8acb4252, size: 60709283}
        '3.14': {file: jaxlib-0.12.0-cp314-cp314-macosx_11_0_arm64.whl, sha256: 0815ec4296fb933f056a0a465413ee95771b61717878e67f84bcbff0d5e1a975, size: 60710784}
        3.14t: {file: jaxlib-0.12.0-cp314-cp314t-macosx_11_0_arm64.whl, sha256: 0d1d93c60bfaaf7d17dc3f41896c203212c4d66a61351788ac51365b85c1161c, size: 60808970}
        '3.15': {file: jaxlib-0.12.0-cp315-cp315-macosx_11_0_arm64.whl, sha256: 1d8c5dcae6fe7bd2a6388f217c507b40afe84747ea8a68d65af660f19970ce57, size: 60710783}
        3.15t: {file: jaxlib-0.12.0-cp315-cp315t-macosx_11_0_arm64.whl, sha256: 9cf9466cc5848dc8e8d1c916af0b4ebae92b7cc6d2bdf7a720492cbc609f69dd, size: 60812155}
      win-64:
        '3.12': {file: jaxlib-0.12.0-cp312-cp312-win_amd64.whl, sha256: 0d2fef3f4ce794b35ba292458cea0d33cfb39aac4fed32828bd1fca527ca2dd0, size: 71346575}
        '3.13': {file: jaxlib-0.12.0-cp313-cp313-win_amd64.whl, sha256: a2f18e1fbc5755ba0107057ff8cbdcf0f81fbca6e543c700437c21d05c35db9b, size: 71346390}
        '3.14': {file: jaxlib-0.12.0-cp314-cp314-win_amd64.whl, sha256: 8e71dd077247680984c5f8ba38aff6e43776f508a150a1bed11806016c8e2bfb, size: 73871470}
        '3.15': {file: jaxlib-0.12.0-cp315-cp315-win_amd64.whl, sha256: 1d61a215ecb8c8ae5b89e3a81f58356b9d0c86855523b26f659648ac47559a76, size: 73871895}
  jax-cuda12-plugin:
    version: 0.12.0
    floors_from: jax_cuda12_plugin-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {libcublas: '>=12.1.3.1', cuda-cupti: '>=12.1.105', cuda-nvcc-tools: '>=12.6.85', cuda-cudart: '>=12.1.105', libcudnn: '>=9.10.2.21,<10.0', libcufft: '>=11.0.2.54', libcusolver: '>=11.4.5.107', libcusparse: '>=12.1.0.106', nccl: '>=2.18.1', libnvjitlink: '>=12.1.105', cuda-nvrtc: '>=12.1.55'}
    optional: {libnvshmem3: '>=3.2.5'}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_cuda12_plugin-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 821c150926c1ceaf877c97b01a7cc82dda5968bd4320be98694675643cb7904b, size: 8898199}
        '3.13': {file: jax_cuda12_plugin-0.12.0-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: fa53def4132e96d6f7c8e9bfdbac6fb8a8d5c1b1872d8ab15f2448cfcb678b4f, size: 8897992}
        '3.14': {file: jax_cuda12_plugin-0.12.0-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: c2280242bcd4025217565caafb648e6592d772b34f3c618a63c3c9736f5d0b41, size: 8898299}
        3.14t: {file: jax_cuda12_plugin-0.12.0-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: 55fc87253105335c1d2aed2501532d9ccf5998f729cb84629c6c94229952f8a2, size: 8908919}
        '3.15': {file: jax_cuda12_plugin-0.12.0-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 678512f6351a064e3d21c2e6252575bcc0feeac616b2d20a46de0a36f2a24e46, size: 8901381}
        3.15t: {file: jax_cuda12_plugin-0.12.0-cp315-cp315t-manylinux_2_27_x86_64.whl, sha256: a12aa26b933271b3a24506739e11968033f8d2c62cb3e2bbcc794c0c76399c0d, size: 8911579}
      linux-aarch64:
        '3.12': {file: jax_cuda12_plugin-0.12.0-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: 2bcbb7d1a3b97f30c316b28c04d18d4cf5792e38ea983afa8d42ba90be7abc2c, size: 8755681}
        '3.13': {file: jax_cuda12_plugin-0.12.0-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 1804e521624871f96e0fbafae8ddb0876e43fce7c005b4fa3ab5ba2463d192f3, size: 8755904}
        '3.14': {file: jax_cuda12_plugin-0.12.0-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: 36201365188a13eb6c4fe514f8e03ea56dcecca20299eac006bf5e754c328da1, size: 8757188}
        3.14t: {file: jax_cuda12_plugin-0.12.0-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: c113dd803381457b7ba819b559af29a38eaa805177656ad4556bce7a0df37e60, size: 8771842}
        '3.15': {file: jax_cuda12_plugin-0.12.0-cp315-cp315-manylinux_2_27_aarch64.whl, sha256: 6df6ab8809c0cbc48af2990ffc64bd9be16d778128b529dcc9a6077550804515, size: 8758927}
        3.15t: {file: jax_cuda12_plugin-0.12.0-cp315-cp315t-manylinux_2_27_aarch64.whl, sha256: ef8153b102569dbbd1c707c19561bbbcbd76c7d8fc70e18f4012abdadc0f911a, size: 8775338}
  jax-cuda12-pjrt:
    version: 0.12.0
    floors_from: jax_cuda12_pjrt-0.12.0-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_cuda12_pjrt-0.12.0-py3-none-manylinux_2_27_x86_64.whl, sha256: 8e32fb9e25096bffe8a1653aa1e4b2d5aae3823f2408692b53834727ef600cdc, size: 191857904}
      linux-aarch64:
        any: {file: jax_cuda12_pjrt-0.12.0-py3-none-manylinux_2_27_aarch64.whl, sha256: db469fb31f93cd9b4ac16f67dd3c29dcc56b266852b5d54c27d126e01d3082dc, size: 185764341}
  jax-cuda13-plugin:
    version: 0.12.0
    floors_from: jax_cuda13_plugin-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {libcublas: '>=13.0.0.19', cuda-cupti: '>=13.0.48', cuda-nvcc-tools: '>=13.0.48', cuda-cudart: '>=13.0.48', libcudnn: '>=9.12.0.46,<10.0', libcufft: '>=12.0.0.15', libcusolver: '>=12.0.3.29', libcusparse: '>=12.6.2.49', nccl: '>=2.27.7', libnvjitlink: '>=13.0.39', cuda-nvrtc: '>=13.0.48', cuda-nvvm-tools: ''}
    optional: {libnvshmem3: '>=3.3.20'}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_cuda13_plugin-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 3fadc9ba0914763f55eff6fd38a96a3f4211bb66abc74e39732ef55a083f9a5c, size: 8237673}
        '3.13': {file: jax_cuda13_plugin-0.12.0-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 9d5813b87159053b5c663c6e4aba45a14524f5be5aec0865f5860afc8c7090e4, size: 8237226}
        '3.14': {file: jax_cuda13_plugin-0.12.0-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 08de50a52a78b482410a47731ca2565061fe4e12f70f36293ca632360185a86b, size: 8238055}
        3.14t: {file: jax_cuda13_plugin-0.12.0-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: 226d50c2f4422f86a3c094214a07a7cb8d128558264f4e82b7cf25030efb30e1, size: 8248212}
        '3.15': {file: jax_cuda13_plugin-0.12.0-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 4535fff11d29402805752e580096e70ecd2fbb78907027bbe32c3ca5a7752497, size: 8240704}
        3.15t: {file: jax_cuda13_plugin-0.12.0-cp315-cp315t-manylinux_2_27_x86_64.whl, sha256: bb40faaf6f70c6511fb516ef0c406cfcdb7a00ba4fd5d35d1dab4e600eb5203c, size: 8250691}
      linux-aarch64:
        '3.12': {file: jax_cuda13_plugin-0.12.0-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: f3c15579734417abfc8b3409a5232735c1b668997fdc4a256f9b0409aea23957, size: 8092057}
        '3.13': {file: jax_cuda13_plugin-0.12.0-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: a7ba68aa98164ea83f49298ab4eecdf8378a31f40375230e4ea9c91f0a75127f, size: 8092166}
        '3.14': {file: jax_cuda13_plugin-0.12.0-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: fd0e21b0dbd890c5f96d54786664473b002c5e023107513b161f4e8be09c9d44, size: 8094228}
        3.14t: {file: jax_cuda13_plugin-0.12.0-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: 2fe8e28fb6597675fa0c65692218ea57dea31c81e69dbc42c5748216587b8467, size: 8108996}
        '3.15': {file: jax_cuda13_plugin-0.12.0-cp315-cp315-manylinux_2_27_aarch64.whl, sha256: 326f9d9254f53e90b86630da45a4d8bb6f2d6734655fbf1f48b03fedeeac2b61, size: 8095422}
        3.15t: {file: jax_cuda13_plugin-0.12.0-cp315-cp315t-manylinux_2_27_aarch64.whl, sha256: 06d9ec83ea98d400734449aa9fa1328ef2a566fb072bda22ea895698122391d1, size: 8112453}
  jax-cuda13-pjrt:
    version: 0.12.0
    floors_from: jax_cuda13_pjrt-0.12.0-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_cuda13_pjrt-0.12.0-py3-none-manylinux_2_27_x86_64.whl, sha256: 72dc5cf1b4daa651cb98e8eb005a82c20301b418c2691964e884280ee2f9a6b4, size: 134918807}
      linux-aarch64:
        any: {file: jax_cuda13_pjrt-0.12.0-py3-none-manylinux_2_27_aarch64.whl, sha256: bf9ca326d86d4c3d588f8d51f11713b5d909f8ead23edad88022dcf23de70312, size: 128846212}
  jax-rocm7-plugin:
    version: 0.12.0
    floors_from: jax_rocm7_plugin-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_rocm7_plugin-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 56ea9cb8b20b2155307da1c7f81941d6811954d8ce3431ffe8d56aa251b725de, size: 4522925}
        '3.13': {file: jax_rocm7_plugin-0.12.0-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 7fbb0b6f2fcf355b76cac358811d8be235ffab289a9fb5f7adc0175605fc853c, size: 4522530}
        '3.14': {file: jax_rocm7_plugin-0.12.0-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 78dc11a0e209a3fc744c011321d0a0210cb43ff7e9e7723984543da92dc0744c, size: 4523214}
        '3.15': {file: jax_rocm7_plugin-0.12.0-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 04e4ba25e55a59e766f363ba715aaec472a05d8d634cd12a0d31f66268d3ce16, size: 4525358}
  jax-rocm7-pjrt:
    version: 0.12.0
    floors_from: jax_rocm7_pjrt-0.12.0-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_rocm7_pjrt-0.12.0-py3-none-manylinux_2_27_x86_64.whl, sha256: 4551d0714523355f2946ca1958c3f584e95661e467a641d36b726f718a1c7934, size: 133415872}
  jax-rocm10-plugin:
    version: 0.12.0
    floors_from: jax_rocm10_plugin-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_rocm10_plugin-0.12.0-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 58232a9e0b38ffa9bbbc40b1befa820d336735e59a45622e58915d22e6fbca7a, size: 4527091}
        '3.13': {file: jax_rocm10_plugin-0.12.0-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 0619ba7ca20f95afdee8122bf245cfba2e1a30eff7bf54854b885d4aca61b3fe, size: 4526747}
        '3.14': {file: jax_rocm10_plugin-0.12.0-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: d868e870e08190b901e2a9de5c8427462d77602849cf064aae519ec64beca60e, size: 4527411}
        '3.15': {file: jax_rocm10_plugin-0.12.0-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: c0b8b32fe0e31c7474c97cb2f62ed973ca84ca7e8870f5ddc4b1655c8ddd142a, size: 4529612}
  jax-rocm10-pjrt:
    version: 0.12.0
    floors_from: jax_rocm10_pjrt-0.12.0-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_rocm10_pjrt-0.12.0-py3-none-manylinux_2_27_x86_64.whl, sha256: 45ee7b471b71a582ce165dd63069b10d1d8923d849b61b6fa8783f1d13294edb, size: 133727472}
