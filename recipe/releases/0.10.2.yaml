# Written by `scripts/feedstock bump`.
format: 2
version: 0.10.2
pythons: ['3.11', '3.12', '3.13', '3.14']
source:
  sha256: fa7214ab31ed1cd418b4305807e9c4f3f175c783eeea40c28e0f77c3f4c24bc7
  bazel: 7.7.0
  pythons: ['3.11', '3.12', '3.13', 3.13t, '3.14', 3.14t]
  toolchains:
    cuda12: {cuda: 12.9.1, nccl: 2.29.7}
    cuda13: {cuda: 13.0.0, nccl: 2.29.3}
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
    version: 0.10.2
    floors_from: jax-0.10.2-py3-none-any.whl
    python: '>=3.11'
    requires: {ml_dtypes: '>=0.5.0', numpy: '>=2.0', opt_einsum: '', scipy: '>=1.14'}
    optional: {}
    system: {}
    wheels:
      any:
        any: {file: jax-0.10.2-py3-none-any.whl, sha256: 724d73c4678d8b06f6a6ab4db1b8a2fea8cd4f1e2c2564f99601634ec7b8d1c6, size: 3219515}
  jaxlib:
    version: 0.10.2
    floors_from: jaxlib-0.10.2-cp311-cp311-manylinux_2_27_x86_64.whl
    python: '>=3.11'
    requires: {scipy: '>=1.14', numpy: '>=2.0', ml_dtypes: '>=0.5.0'}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27', osx-arm64: '11.0'}
    wheels:
      linux-64:
        '3.11': {file: jaxlib-0.10.2-cp311-cp311-manylinux_2_27_x86_64.whl, sha256: 1faca3c5d4662cb4a6130a68105d68bb520764817e165d6eebfd6786c0d1f30f, size: 85448560}
        '3.12': {file: jaxlib-0.10.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: fe88ec443714c4379968b6c109f9fa617c7ad19b802828e4d7bf861cd66da4b7, size: 85467828}
        '3.13': {file: jaxlib-0.10.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 9e4818b4a8756fd3918766ca2aa5342125809f4f08a6fe46026d4386e7c23644, size: 85467706}
        3.13t: {file: jaxlib-0.10.2-cp313-cp313t-manylinux_2_27_x86_64.whl, sha256: e8b126097d609b0c6e6786e89f6dd6978adc02ebd5f63a1c61293fbac7821305, size: 85583810}
        '3.14': {file: jaxlib-0.10.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: ca34f363197fb0ac4082582ca755007910369e33f8a8ba3d35ed94b71070107d, size: 85472993}
        3.14t: {file: jaxlib-0.10.2-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: 5a2ac7aed7c4e661f67600bbcdec9e589151c1efec91f4cdb8d484af1a45c895, size: 85584458}
      linux-aarch64:
        '3.11': {file: jaxlib-0.10.2-cp311-cp311-manylinux_2_27_aarch64.whl, sha256: d44565dcfd1b4f60f76d911c6512118a8a4fc764bdef92663fecb8bfccd54f23, size: 81079180}
        '3.12': {file: jaxlib-0.10.2-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: 53b72977ae582c03a9e8e1cdee1efbf8ebc1418270965b0e69eade57acf40331, size: 81085366}
        '3.13': {file: jaxlib-0.10.2-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 45b28b0238697ab74bbcf20411aafb6db42acc31836cc2fd711e5cf056bf9556, size: 81084260}
        3.13t: {file: jaxlib-0.10.2-cp313-cp313t-manylinux_2_27_aarch64.whl, sha256: b7b029bb95d981566750475b9719a9d6b66ed5dd2748851667899b6cfe075299, size: 81204888}
        '3.14': {file: jaxlib-0.10.2-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: f18f56fee90699cfba9b6627045a7a299702cb0e2af82ce180d9a6a7c8048093, size: 81096546}
        3.14t: {file: jaxlib-0.10.2-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: a24d6e3cba263978293eae8b41330d5ccf24d6cdd1a6bcd4e82aff34e767620d, size: 81206365}
      osx-arm64:
        '3.11': {file: jaxlib-0.10.2-cp311-cp311-macosx_11_0_arm64.whl, sha256: 5a98873fc867623b81f2bee15d554b8edd6588a183d01fa50d21b1e3db96ff2b, size: 61429039}
        '3.12': {file: jaxlib-0.10.2-cp312-cp312-macosx_11_0_arm64.whl, sha256: 47bb7c011515ea862be7e8313f40f9c56cbec09dc98a0fcb5016785fcd454c01, size: 61434612}
        '3.13': {file: jaxlib-0.10.2-cp313-cp313-macosx_11_0_arm64.whl, sha256: 4df530afa354a22dc1747a5d560640450cbb895d49889338a3f58c76a4c76c8e, size: 61434805}
        3.13t: {file: jaxlib-0.10.2-cp313-cp313t-macosx_11_0_arm64.whl, sha256: 4c202d8ff7c1f3b5049dbd8f1e30e52759cd4e0a5835f0b3c7ae076a05818e28, size: 61564746}
        '3.14': {file: jaxlib-0.10.2-cp314-cp314-macosx_11_0_arm64.whl, sha256: 72eba28b12fee02616fa42aa4b881b4ab62d7757c7843c462401d3fb34a27be4, size: 61446097}
        3.14t: {file: jaxlib-0.10.2-cp314-cp314t-macosx_11_0_arm64.whl, sha256: fc62997fce8831819551a2a5469a818169b09582b5b648c102d11ac7205bb812, size: 61564620}
      win-64:
        '3.11': {file: jaxlib-0.10.2-cp311-cp311-win_amd64.whl, sha256: e7a9214e6b0b9e0825d905573d1bbf2253c20e9d7464a63e085b60519975553f, size: 65867603}
        '3.12': {file: jaxlib-0.10.2-cp312-cp312-win_amd64.whl, sha256: 4b08f5fbc596b83f76308181863996f93d901d1f09cfd4e130a65c1998e1b371, size: 65900139}
        '3.13': {file: jaxlib-0.10.2-cp313-cp313-win_amd64.whl, sha256: c75d6f1df1c9cff08e110b4a21c79560fdc502f4288972d6b117d25dafd44352, size: 65897894}
        '3.14': {file: jaxlib-0.10.2-cp314-cp314-win_amd64.whl, sha256: 99818b0a18adc0b899abf4873795e8d65169441d87ab2e5cbb228e73d0f25808, size: 68376553}
  jax-cuda12-plugin:
    version: 0.10.2
    floors_from: jax_cuda12_plugin-0.10.2-cp311-cp311-manylinux_2_27_x86_64.whl
    python: '>=3.11'
    requires: {libcublas: '>=12.1.3.1', cuda-cupti: '>=12.1.105', cuda-nvcc-tools: '>=12.6.85', cuda-cudart: '>=12.1.105', libcudnn: '>=9.8,<10.0', libcufft: '>=11.0.2.54', libcusolver: '>=11.4.5.107', libcusparse: '>=12.1.0.106', nccl: '>=2.18.1', libnvjitlink: '>=12.1.105', cuda-nvrtc: '>=12.1.55'}
    optional: {libnvshmem3: '>=3.2.5'}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        '3.11': {file: jax_cuda12_plugin-0.10.2-cp311-cp311-manylinux_2_27_x86_64.whl, sha256: 76bbfece2f6effb4e8908eb8a5fbf1abbc1125de667683ec2ffba51c63dc57af, size: 8144162}
        '3.12': {file: jax_cuda12_plugin-0.10.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 4eb6e8e0992fd9897db2468da33f276ae414ec84dc436804124404430502eeac, size: 8141521}
        '3.13': {file: jax_cuda12_plugin-0.10.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 948a988927cb10843b501a215181ccb1daed3fa70531b2f1ae0842fe1c08b05e, size: 8141236}
        3.13t: {file: jax_cuda12_plugin-0.10.2-cp313-cp313t-manylinux_2_27_x86_64.whl, sha256: 1f1e20fba0aaa3f28ab0a3273754c8c098fa40b74bf4dac5b76c9f2a70425487, size: 8151184}
        '3.14': {file: jax_cuda12_plugin-0.10.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 0c7a0204155585cc1c4fcb30c66b7f881b38e57e1f0d8e97d48e1654bf0d27f8, size: 8141889}
        3.14t: {file: jax_cuda12_plugin-0.10.2-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: c539b052056e8181082fa2635f17e098b3f625d87da53ba35470a2c13480801d, size: 8151505}
      linux-aarch64:
        '3.11': {file: jax_cuda12_plugin-0.10.2-cp311-cp311-manylinux_2_27_aarch64.whl, sha256: 9cd0937070bbd28e44b91435b52c7225c8ed6cb37ddb6a90e9c246873a03f9cd, size: 8098522}
        '3.12': {file: jax_cuda12_plugin-0.10.2-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: 767a1482dbf652688403c4e22ff01470e1add13c48f9d817169fd8f7440afce5, size: 8093630}
        '3.13': {file: jax_cuda12_plugin-0.10.2-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 69776ac849112f4fc2d6fa616f8772106daff38fcdb825c4e39f47e878f27610, size: 8093605}
        3.13t: {file: jax_cuda12_plugin-0.10.2-cp313-cp313t-manylinux_2_27_aarch64.whl, sha256: febd9d3f488d182090758936042ad647a60470923715b48a385bc312cb943c63, size: 8108408}
        '3.14': {file: jax_cuda12_plugin-0.10.2-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: 4946ec57ddb795e2da8288ceb1ceddd58c2a204a0f7765af89eae486a1d3ace7, size: 8094107}
        3.14t: {file: jax_cuda12_plugin-0.10.2-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: c26a7dd5e71c9edf203b95480f02ec4ad60c9c7e11e38b7310b1fd1dd03ba116, size: 8108639}
  jax-cuda12-pjrt:
    version: 0.10.2
    floors_from: jax_cuda12_pjrt-0.10.2-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_cuda12_pjrt-0.10.2-py3-none-manylinux_2_27_x86_64.whl, sha256: 806d1fd29038b6acf5a2b289dd62192abea977ee26aef60ea295b1d28a23acf8, size: 174364763}
      linux-aarch64:
        any: {file: jax_cuda12_pjrt-0.10.2-py3-none-manylinux_2_27_aarch64.whl, sha256: b6f2d66548ee1ee910a836b5fe3d0ebbe1da04a62d0f468ba4822189036a32b3, size: 169847949}
  jax-cuda13-plugin:
    version: 0.10.2
    floors_from: jax_cuda13_plugin-0.10.2-cp311-cp311-manylinux_2_27_x86_64.whl
    python: '>=3.11'
    requires: {libcublas: '>=13.0.0.19', cuda-cupti: '>=13.0.48', cuda-nvcc-tools: '>=13.0.48', cuda-cudart: '>=13.0.48', libcudnn: '>=9.12.0.46,<10.0', libcufft: '>=12.0.0.15', libcusolver: '>=12.0.3.29', libcusparse: '>=12.6.2.49', nccl: '>=2.27.7', libnvjitlink: '>=13.0.39', cuda-nvrtc: '>=13.0.48', cuda-nvvm-tools: ''}
    optional: {libnvshmem3: '>=3.3.20'}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        '3.11': {file: jax_cuda13_plugin-0.10.2-cp311-cp311-manylinux_2_27_x86_64.whl, sha256: 4dfbac70e6258c66e9f2c17df170e05cc86580d8fa25ed78d670491084581382, size: 7484417}
        '3.12': {file: jax_cuda13_plugin-0.10.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: f7df0de38e460befe3d6216bd12bcd9759289759110c5e620baa05d977ae4ccf, size: 7481940}
        '3.13': {file: jax_cuda13_plugin-0.10.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: f70672c3961bf55a18badceb793c78d6d7fc782c53e297fdd2e1e8517994f656, size: 7481386}
        3.13t: {file: jax_cuda13_plugin-0.10.2-cp313-cp313t-manylinux_2_27_x86_64.whl, sha256: 37d6f049533004f7a59218cd480c4d31af0e04f6ad13431380c64e4d48eac4f6, size: 7491712}
        '3.14': {file: jax_cuda13_plugin-0.10.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 661d3dd23b9aa8fa86647472e7b1303460f4643ee516fe707912e5ab90dfd3ff, size: 7482446}
        3.14t: {file: jax_cuda13_plugin-0.10.2-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: 3a14fa5531b1ec3689726714df450d32d09e930a9fe8a6c10bdb095b88ebd9e8, size: 7491871}
      linux-aarch64:
        '3.11': {file: jax_cuda13_plugin-0.10.2-cp311-cp311-manylinux_2_27_aarch64.whl, sha256: 9452844e878fd36c414c4ce0e124ad3d89d2844862561a06bcef68bb83679739, size: 7434705}
        '3.12': {file: jax_cuda13_plugin-0.10.2-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: 5cbcf4f9835c1026d93e6eb8aef33a0f91cfd96004cc2d3c423a6c86bc728434, size: 7429850}
        '3.13': {file: jax_cuda13_plugin-0.10.2-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: c8dd182b36f5c5d23285e0878becc6d9961ce1f555d1767ee6f0f8f373765f48, size: 7429777}
        3.13t: {file: jax_cuda13_plugin-0.10.2-cp313-cp313t-manylinux_2_27_aarch64.whl, sha256: 63d85fc5705e46b4fd192e102df405f54071fd5f3dde1d88b36036f1fd8d2cc7, size: 7444506}
        '3.14': {file: jax_cuda13_plugin-0.10.2-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: dbc795a2021e07d299cd5d305554c3d5f48c5951fb467e05cb47e1dba02b2167, size: 7430444}
        3.14t: {file: jax_cuda13_plugin-0.10.2-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: 0325f77b0cdd9ad083bb0451cf29d4ac6c684b8d1ec2f01d1bebe825bc430c1c, size: 7444795}
  jax-cuda13-pjrt:
    version: 0.10.2
    floors_from: jax_cuda13_pjrt-0.10.2-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_cuda13_pjrt-0.10.2-py3-none-manylinux_2_27_x86_64.whl, sha256: a97e9cabe0e21d8dbcc70bd909ca1c34cd546d3ce2d94b4cd907a8d4f6179f6a, size: 124395292}
      linux-aarch64:
        any: {file: jax_cuda13_pjrt-0.10.2-py3-none-manylinux_2_27_aarch64.whl, sha256: b28f4940d09405ece084e50c91634f4bb1d43a8497b9d734f40007ee07281aec, size: 119860632}
  jax-rocm7-plugin:
    version: 0.10.2
    floors_from: jax_rocm7_plugin-0.10.2-cp311-cp311-manylinux_2_27_x86_64.whl
    python: '>=3.11'
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        '3.11': {file: jax_rocm7_plugin-0.10.2-cp311-cp311-manylinux_2_27_x86_64.whl, sha256: fc6c3f6641d99916ea1896353a0c27187f1fcddb811768d4607d7e78834571a3, size: 3785890}
        '3.12': {file: jax_rocm7_plugin-0.10.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: b3b48436c4536724213bcf152c2706674ef46ef85478b6870b2695d0ef3c69b9, size: 3783747}
        '3.13': {file: jax_rocm7_plugin-0.10.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: aaec2a78a5733bfb58d45d544e9ad533bbda4814e910e8758106ac59500b9bfa, size: 3783780}
        '3.14': {file: jax_rocm7_plugin-0.10.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 674930b9fbe2bee3aeb0ce59c7bc4008537f346d4a756cbc0ffd954192e12929, size: 3784146}
  jax-rocm7-pjrt:
    version: 0.10.2
    floors_from: jax_rocm7_pjrt-0.10.2-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_rocm7_pjrt-0.10.2-py3-none-manylinux_2_27_x86_64.whl, sha256: 2e61678a00bfb72a616c555f1acabccc7cd8e64bb36b90b09d6f991c426b24f0, size: 154379457}
