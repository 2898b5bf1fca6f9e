# Written by `scripts/feedstock bump`.
format: 2
version: 0.12.1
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
    version: 0.12.1
    floors_from: jax-0.12.1-py3-none-any.whl
    python: '>=3.12'
    requires: {ml_dtypes: '>=0.5.0', numpy: '>=2.2', opt_einsum: '', scipy: '>=1.15'}
    optional: {}
    system: {}
    wheels:
      any:
        any: {file: jax-0.12.1-py3-none-any.whl, sha256: 617d896256e0e3781f5e6b0e5bcdbe49b038d63f69d37dd8de1edf0f1c9f0573, size: 3660228}
  jaxlib:
    version: 0.12.1
    floors_from: jaxlib-0.12.1-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {scipy: '>=1.14', numpy: '>=2.0', ml_dtypes: '>=0.5.0'}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27', osx-arm64: '11.0'}
    wheels:
      linux-64:
        '3.12': {file: jaxlib-0.12.1-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 596a8a7772aa92e32c2c40967577c3ffea00645544e2166a54f50208b4003f42, size: 83359059}
        '3.13': {file: jaxlib-0.12.1-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 5d29c5f1ff9643ef8366a24cfecedb8a98c0bad4f0c87d5d9a47721c6fc193d8, size: 83360926}
        '3.14': {file: jaxlib-0.12.1-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 85007bf4dadbcdfd84b951cdbfefd3c418c2ff2c30e93760dc83166847345112, size: 83361591}
        3.14t: {file: jaxlib-0.12.1-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: 654d90ef59489966c9b077cc8f0632629d0fde29a08cc78db69495e1ab17f110, size: 83451232}
        '3.15': {file: jaxlib-0.12.1-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 61b631f9897aaf7d0d032c2c86c3eb094a36a9097e734bf2806ca26ca23b82f6, size: 83362525}
        3.15t: {file: jaxlib-0.12.1-cp315-cp315t-manylinux_2_27_x86_64.whl, sha256: 3cb24d4ff03648236f5b01757b34487eb3415883519c67338b7479d6c0c56952, size: 83460037}
      linux-aarch64:
        '3.12': {file: jaxlib-0.12.1-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: 1ff691a4b1cc5cf7f958ff95d21d3f00d9a6c44b522b8bbe93a57b021dc92429, size: 79551082}
        '3.13': {file: jaxlib-0.12.1-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 7f120a3e77c6c6f8ab5246e920ff3260d1a4b045f3a9b6990baf403f7844c221, size: 79550374}
        '3.14': {file: jaxlib-0.12.1-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: df9fd653039b6b741ed2eabea55c9adbce65558d294b05d3590202ac3659248b, size: 79556274}
        3.14t: {file: jaxlib-0.12.1-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: 7294b6c586842463f770876e99ab8126a75e721c3567cd73f13a467068be07f9, size: 79653290}
        '3.15': {file: jaxlib-0.12.1-cp315-cp315-manylinux_2_27_aarch64.whl, sha256: 7e094d917219aaea4be9189b2bd0941aaadac79a95db06768a6230636931e0e2, size: 79559696}
        3.15t: {file: jaxlib-0.12.1-cp315-cp315t-manylinux_2_27_aarch64.whl, sha256: 86428d22825802e11bef8bcfe390d10cea1a6a6932cc8fd1ef63ce8b9ca8d575, size: 79656142}
      osx-arm64:
        '3.12': {file: jaxlib-0.12.1-cp312-cp312-macosx_11_0_arm64.whl, sha256: c5ac929cc5037fdb000ce5fc16d13a9e114819ac4d60a285b073a4ebc091b8d4, size: 58454209}
        '3.13': {file: jaxlib-0.12.1-cp313-cp313-macosx_11_0_arm64.whl, sha256: 0bc51f229b684a3fe9b6d430428db16c265d436a879762fd35c88ef233c0e915, size: 58453897}
        '3.14': {file: jaxlib-0.12.1-cp314-cp314-macosx_11_0_arm64.whl, sha256: 9f0f66f06c5cc4ada97fa40803adedd46c343e877a83b4e4cecff22d8bb56464, size: 58461393}
        3.14t: {file: jaxlib-0.12.1-cp314-cp314t-macosx_11_0_arm64.whl, sha256: 89bb3c2f76f4c55044fd95c82cc1aa1e77f4fcd730494a648ce67edb1977e953, size: 58551884}
        '3.15': {file: jaxlib-0.12.1-cp315-cp315-macosx_11_0_arm64.whl, sha256: e36732f0824fa819d10a0f5811241a378af5f1c55b336734e1007a3bc6d82ffa, size: 58460145}
        3.15t: {file: jaxlib-0.12.1-cp315-cp315t-macosx_11_0_arm64.whl, sha256: 412334e27d46a325b6a2d369a85d19c7452aab0cae29ea07da57f7afd981057f, size: 58550792}
      win-64:
        '3.12': {file: jaxlib-0.12.1-cp312-cp312-win_amd64.whl, sha256: f6ce9ee0fbff98d7d462d2cbc80ce965da0be9d961998200574862c0268c2253, size: 67610914}
        '3.13': {file: jaxlib-0.12.1-cp313-cp313-win_amd64.whl, sha256: 005ecb763d42e1f5e589c249c907cb7c5941da886651f60e8e9548002a674d2d, size: 67609376}
        '3.14': {file: jaxlib-0.12.1-cp314-cp314-win_amd64.whl, sha256: 68fb189dd56e8189171e5a85b1b368bfb9395cb4ee0073453b70f21ec8b8c5aa, size: 70049471}
        '3.15': {file: jaxlib-0.12.1-cp315-cp315-win_amd64.whl, sha256: 3bdde574c03e568798efc738b58abea4005fca57321e5609b8f0e93c6fe7b333, size: 70048261}
  jax-cuda12-plugin:
    version: 0.12.1
    floors_from: jax_cuda12_plugin-0.12.1-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {libcublas: '>=12.1.3.1', cuda-cupti: '>=12.1.105', cuda-nvcc-tools: '>=12.6.85', cuda-cudart: '>=12.1.105', libcudnn: '>=9.10.2.21,<10.0', libcufft: '>=11.0.2.54', libcusolver: '>=11.4.5.107', libcusparse: '>=12.1.0.106', nccl: '>=2.18.1', libnvjitlink: '>=12.1.105', cuda-nvrtc: '>=12.1.55'}
    optional: {libnvshmem3: '>=3.2.5'}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_cuda12_plugin-0.12.1-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 0099c2db385c02969531a93b9b775e593227cc615cbcf0333511a5330fa34b91, size: 11810537}
        '3.13': {file: jax_cuda12_plugin-0.12.1-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: cc099dcb6ba505b6f810e71a95274900cf7c82016c3b4bcc67327bc0d40e771c, size: 11810680}
        '3.14': {file: jax_cuda12_plugin-0.12.1-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 5e885270bc3d249f2352c49cc7f5cc4dcc31a8e1fb4d0660c715dd4f64f9c92b, size: 11810310}
        3.14t: {file: jax_cuda12_plugin-0.12.1-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: 2fefba633066338299aaeca5a2dd73a0889744c68d0255e962034daabb3ff6a8, size: 11820742}
        '3.15': {file: jax_cuda12_plugin-0.12.1-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: b53dff647d187261bcf3348f28c502bed296bc40bb6670d41a8e404e647afdd4, size: 11813938}
        3.15t: {file: jax_cuda12_plugin-0.12.1-cp315-cp315t-manylinux_2_27_x86_64.whl, sha256: 229bc8b627f64f3e1fa1d8a9c63c909b1fcd96404efcb1ba46eb82b7d0c5908c, size: 11823292}
      linux-aarch64:
        '3.12': {file: jax_cuda12_plugin-0.12.1-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: 494ca5db52c624a73c9b235ceb7561e66160ed44713578a8cced4df76866b6a8, size: 11568295}
        '3.13': {file: jax_cuda12_plugin-0.12.1-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 9f04963af8e66151f609e19c9870549b68f96a3d6d4d5c465a00627448b84ed3, size: 11568252}
        '3.14': {file: jax_cuda12_plugin-0.12.1-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: f0b86763ed88260994e5f1966ed5eb2969a93407675ea432b12c76d04e7f8d14, size: 11568477}
        3.14t: {file: jax_cuda12_plugin-0.12.1-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: bfc94db0533b47456fc7faebb9c9b03facf31141a43ed09bb62b3f37aeadbacd, size: 11587314}
        '3.15': {file: jax_cuda12_plugin-0.12.1-cp315-cp315-manylinux_2_27_aarch64.whl, sha256: be00335914f1bb55de25cad99cd3a3789c38f5e5f77a6c6e06b59428542099a6, size: 11571697}
        3.15t: {file: jax_cuda12_plugin-0.12.1-cp315-cp315t-manylinux_2_27_aarch64.whl, sha256: f3538b1bcba1728a82b9959629bf7429814fabbb303ac5e225ddaf363cda8b27, size: 11589818}
  jax-cuda12-pjrt:
    version: 0.12.1
    floors_from: jax_cuda12_pjrt-0.12.1-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_cuda12_pjrt-0.12.1-py3-none-manylinux_2_27_x86_64.whl, sha256: 37e8f85c75dff29d5626e4a3a57124e2afdb641f79111fc4e462ecf66bbd1342, size: 190054460}
      linux-aarch64:
        any: {file: jax_cuda12_pjrt-0.12.1-py3-none-manylinux_2_27_aarch64.whl, sha256: f32808c366a2e7bab7c7b0a4b0898dadd5a7affe42431a3726a72be5c00e5462, size: 185747507}
  jax-cuda13-plugin:
    version: 0.12.1
    floors_from: jax_cuda13_plugin-0.12.1-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {libcublas: '>=13.0.0.19', cuda-cupti: '>=13.0.48', cuda-nvcc-tools: '>=13.0.48', cuda-cudart: '>=13.0.48', libcudnn: '>=9.12.0.46,<10.0', libcufft: '>=12.0.0.15', libcusolver: '>=12.0.3.29', libcusparse: '>=12.6.2.49', nccl: '>=2.27.7', libnvjitlink: '>=13.0.39', cuda-nvrtc: '>=13.0.48', cuda-nvvm-tools: ''}
    optional: {libnvshmem3: '>=3.3.20'}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_cuda13_plugin-0.12.1-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 837d67f82308a9f1595595839d39c4d4fdc9ec7e826523596e71d8e9b8f00c25, size: 10941484}
        '3.13': {file: jax_cuda13_plugin-0.12.1-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 0f253cef1a5824d60f96369fa4d140251da7c3fa5b6da002093296324ce929c7, size: 10941865}
        '3.14': {file: jax_cuda13_plugin-0.12.1-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 45a969e4621d1a23226a60a172d44a223513cb27b9573cdd39ea392f38fbdf43, size: 10941662}
        3.14t: {file: jax_cuda13_plugin-0.12.1-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: 6f656b8e9a1d2d0b9d1f045028ac17918ecda4a6d94bccd8c76a539adf3dcdae, size: 10952529}
        '3.15': {file: jax_cuda13_plugin-0.12.1-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 2ebd02d5ac047a78dcf474afc690bdc2bc7eafc9ebe3d4c49c6dce21769957a1, size: 10945140}
        3.15t: {file: jax_cuda13_plugin-0.12.1-cp315-cp315t-manylinux_2_27_x86_64.whl, sha256: 988cfe4fa4f3326d77474f3144df750177a6c34e6088a3e671312db8a2401a86, size: 10954974}
      linux-aarch64:
        '3.12': {file: jax_cuda13_plugin-0.12.1-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: 5ba8947a008e2f9504383a01577a1712df88922df2b03a89a78caeb2c2a76b5c, size: 10707360}
        '3.13': {file: jax_cuda13_plugin-0.12.1-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 5fd5f9a4772794bf05787240c356735a36e0812c7892016e6a703d839dab8f53, size: 10707844}
        '3.14': {file: jax_cuda13_plugin-0.12.1-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: 1c3ca19f0248b47ebe95a7f26817c4caff7d5b71e82fbaaedbf06efbef8586b3, size: 10708247}
        3.14t: {file: jax_cuda13_plugin-0.12.1-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: 8867281af8eed6391588d9fbc117dbea744c24cbfc57a3c77bd8db2d5d4e401c, size: 10725212}
        '3.15': {file: jax_cuda13_plugin-0.12.1-cp315-cp315-manylinux_2_27_aarch64.whl, sha256: 0d2a68b393d9c08c92c6fa342391a2f762a0942090f29c205d6455f5a9d8b8c6, size: 10711262}
        3.15t: {file: jax_cuda13_plugin-0.12.1-cp315-cp315t-manylinux_2_27_aarch64.whl, sha256: 48e40559e393264d9dab35faa5cd269786c02794c97bd6fdb4736b06d37542b1, size: 10727275}
  jax-cuda13-pjrt:
    version: 0.12.1
    floors_from: jax_cuda13_pjrt-0.12.1-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_cuda13_pjrt-0.12.1-py3-none-manylinux_2_27_x86_64.whl, sha256: d98d4a601453f21d3b385daea4a54b0b5b4ee61007c95b2029f7db0b2a7fbe87, size: 128696589}
      linux-aarch64:
        any: {file: jax_cuda13_pjrt-0.12.1-py3-none-manylinux_2_27_aarch64.whl, sha256: 9254643115322d339cf42e8b6587ffe3b2c03c234c97e80946a5d1ba9a898095, size: 124393268}
