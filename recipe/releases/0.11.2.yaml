# Written by `scripts/feedstock bump`.
format: 2
version: 0.11.2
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
    version: 0.11.2
    floors_from: jax-0.11.2-py3-none-any.whl
    python: '>=3.12'
    requires: {ml_dtypes: '>=0.5.0', numpy: '>=2.1', opt_einsum: '', scipy: '>=1.15'}
    optional: {}
    system: {}
    wheels:
      any:
        any: {file: jax-0.11.2-py3-none-any.whl, sha256: 59e7ed9bd9ace049f4856752fe580c890e0164e1c023f40fadac386408daad66, size: 3345045}
  jaxlib:
    version: 0.11.2
    floors_from: jaxlib-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {scipy: '>=1.14', numpy: '>=2.0', ml_dtypes: '>=0.5.0'}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27', osx-arm64: '11.0'}
    wheels:
      linux-64:
        '3.12': {file: jaxlib-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 6338a1f0956f60d02529404ac33a8070015a52635cdb6bbb15d0d199757077bb, size: 89896206}
        '3.13': {file: jaxlib-0.11.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 5f3cac8d7030c1f80a182025d7171ea3b1245162a710f6e58d25ee3fe1748aac, size: 89896413}
        '3.14': {file: jaxlib-0.11.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 1f31d8a6b1fb13181ff1807757506d10f6e7cba6b2707f7f80f73b853cb2ff22, size: 89901153}
        3.14t: {file: jaxlib-0.11.2-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: d100ddb54a68d59cc3103729082324fccc4ca65e1d1b03c325208c43dd5c3c40, size: 89991692}
        '3.15': {file: jaxlib-0.11.2-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: b2965e43db9951a4b5e11dfd437477944fa5a4cc4f4fb969725788b90ebd7c09, size: 89903001}
        3.15t: {file: jaxlib-0.11.2-cp315-cp315t-manylinux_2_27_x86_64.whl, sha256: 4b553584279c42018dae4ede7963c7db6cdb35d1f36804b18a07256146c4529f, size: 89995359}
      linux-aarch64:
        '3.12': {file: jaxlib-0.11.2-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: d497004e80daa91b98258d645b374e8dff480bf017d2c5f3e30b1371ac8f54b1, size: 84659774}
        '3.13': {file: jaxlib-0.11.2-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 5f9d3833cb2bea5e346bd2138ba74992017e0841c63d890a0157a13f9cbf439e, size: 84657374}
        '3.14': {file: jaxlib-0.11.2-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: 061468eb5ac6b6213215fd1102b237bcbc93f24480c881245b73619d0c2a321e, size: 84664654}
        3.14t: {file: jaxlib-0.11.2-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: 5b052113f7a8acb0b6f14b356c83bb0f1e7ba90df0b22bbcf476d3750de5ea22, size: 84768035}
        '3.15': {file: jaxlib-0.11.2-cp315-cp315-manylinux_2_27_aarch64.whl, sha256: 8df25d031827658fa434e6a8ff5c749700711fcc1553757d4bde4621019180cb, size: 84671133}
        3.15t: {file: jaxlib-0.11.2-cp315-cp315t-manylinux_2_27_aarch64.whl, sha256: 33d9c43f729f0e5b597f3fca73b2e1b342877e063a7e259ab57b6cc6e686369e, size: 84759864}
      osx-arm64:
        '3.12': {file: jaxlib-0.11.2-cp312-cp312-macosx_11_0_arm64.whl, sha256: eca80e745b7623369a76b5f685676ec233a33a55d69f60fa7e57cbefcfd47adc, size: 64867740}
        '3.13': {file: jaxlib-0.11.2-cp313-cp313-macosx_11_0_arm64.whl, sha256: 766bd90e27a0ff53b87bb9d70c73565ec80b9b1165320ccb8f72de46b85510df, size: 64868496}
        '3.14': {file: jaxlib-0.11.2-cp314-cp314-macosx_11_0_arm64.whl, sha256: edad6b2a18d63dc2964cc97a16d126dad41621edac79d651e0f6c8785d891369, size: 64874852}
        3.14t: {file: jaxlib-0.11.2-cp314-cp314t-macosx_11_0_arm64.whl, sha256: a17074e2c58fa5610f6ec61955939d53e6372f59931d75eb1010926e6d81565d, size: 64969331}
        '3.15': {file: jaxlib-0.11.2-cp315-cp315-macosx_11_0_arm64.whl, sha256: c2563f58a5d16f6b8d68bb65c1ba83e9ec81bea0d93cd3b1a73b0a5ffe76c1bb, size: 64877295}
        3.15t: {file: jaxlib-0.11.2-cp315-cp315t-macosx_11_0_arm64.whl, sha256: dc154e762e6a5b19d5061e69397edccfea8c3acfbc831e487e2f6e403a218d3a, size: 64975259}
      win-64:
        '3.12': {file: jaxlib-0.11.2-cp312-cp312-win_amd64.whl, sha256: 53217a47d14eedd8fb5101f16aab1dfd58067835b4fb11910b50306218c7e620, size: 73563902}
        '3.13': {file: jaxlib-0.11.2-cp313-cp313-win_amd64.whl, sha256: 523e72d6e8d188b30bee9b6c62e5e9b769ac118aab5f07343588ba64d45cf9f3, size: 73564682}
        '3.14': {file: jaxlib-0.11.2-cp314-cp314-win_amd64.whl, sha256: ea5e58673775ec7d3f46ade4e2d5a0d1673f30bb76f2a70c9b0036eafe5e4053, size: 76273242}
        '3.15': {file: jaxlib-0.11.2-cp315-cp315-win_amd64.whl, sha256: 75db0922c72c511c71f9d022d7dcaca0d5492d30ad815041857fc447948c91f3, size: 76274240}
  jax-cuda12-plugin:
    version: 0.11.2
    floors_from: jax_cuda12_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {libcublas: '>=12.1.3.1', cuda-cupti: '>=12.1.105', cuda-nvcc-tools: '>=12.6.85', cuda-cudart: '>=12.1.105', libcudnn: '>=9.10.2.21,<10.0', libcufft: '>=11.0.2.54', libcusolver: '>=11.4.5.107', libcusparse: '>=12.1.0.106', nccl: '>=2.18.1', libnvjitlink: '>=12.1.105', cuda-nvrtc: '>=12.1.55'}
    optional: {libnvshmem3: '>=3.2.5'}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_cuda12_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: ae67a4cc49b34c575713a8311f7597f6700ec5a2b6afbdbc3db5550fb022873c, size: 8636558}
        '3.13': {file: jax_cuda12_plugin-0.11.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 55ed6dbdf4d6f57c6c7b0aadaeb8e337371a25249a0e3c1ef9efcb607b0bbc67, size: 8636734}
        '3.14': {file: jax_cuda12_plugin-0.11.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 96d198157e76ead91958742466f5c7462618dd27831dc82384880e2e80ebe4e0, size: 8636844}
        3.14t: {file: jax_cuda12_plugin-0.11.2-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: c0a3920ae96cd439557ab8ba510b2fdbad0c935c1d95cf5bb54113e025ba9a82, size: 8652035}
        '3.15': {file: jax_cuda12_plugin-0.11.2-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 8044b97ca41ecc835034c0f780abdf79dd1d673834031a2710882f895429679a, size: 8640048}
        3.15t: {file: jax_cuda12_plugin-0.11.2-cp315-cp315t-manylinux_2_27_x86_64.whl, sha256: e6e154479252c1fbe7dccbb3be5fd90b5f91537786dde4979b43acac4c84a07d, size: 8654513}
      linux-aarch64:
        '3.12': {file: jax_cuda12_plugin-0.11.2-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: ad0fbb60548585d5f0df2fe11eb8e6d41a9856274ed9bc3ebe2d1e1e1c3d012f, size: 8603910}
        '3.13': {file: jax_cuda12_plugin-0.11.2-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 291aadea4a52c53a35f957ca5a3c0dd5316b5c082fcbb51f164b7f20d4e1d659, size: 8603926}
        '3.14': {file: jax_cuda12_plugin-0.11.2-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: ec7e06d7a450807967f35091d4af6c0a72461bdc77c4b21718a50d8377eaeafb, size: 8603321}
        3.14t: {file: jax_cuda12_plugin-0.11.2-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: af5147dde561d8169a5073fe64aa75763b527d65a7087fe9774cb80be84fdae6, size: 8619610}
        '3.15': {file: jax_cuda12_plugin-0.11.2-cp315-cp315-manylinux_2_27_aarch64.whl, sha256: a2565efe1dad968fe18e04e39161f059437d923f8bed966877b33721ccbab5d5, size: 8606679}
        3.15t: {file: jax_cuda12_plugin-0.11.2-cp315-cp315t-manylinux_2_27_aarch64.whl, sha256: 614eb748b5175323cd5865653a642d1b7e1af69f3afa47565f8fddb21ad011fd, size: 8621068}
  jax-cuda12-pjrt:
    version: 0.11.2
    floors_from: jax_cuda12_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_cuda12_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl, sha256: 2133b3afc63307c016ae4980f166b2b3de199759363ead74f7d550eaae953463, size: 188235313}
      linux-aarch64:
        any: {file: jax_cuda12_pjrt-0.11.2-py3-none-manylinux_2_27_aarch64.whl, sha256: f36247d40973b20acf3c69dac7c9c720daaa4096a809b3e8fd70292be617cdeb, size: 182867418}
  jax-cuda13-plugin:
    version: 0.11.2
    floors_from: jax_cuda13_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {libcublas: '>=13.0.0.19', cuda-cupti: '>=13.0.48', cuda-nvcc-tools: '>=13.0.48', cuda-cudart: '>=13.0.48', libcudnn: '>=9.12.0.46,<10.0', libcufft: '>=12.0.0.15', libcusolver: '>=12.0.3.29', libcusparse: '>=12.6.2.49', nccl: '>=2.27.7', libnvjitlink: '>=13.0.39', cuda-nvrtc: '>=13.0.48', cuda-nvvm-tools: ''}
    optional: {libnvshmem3: '>=3.3.20'}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_cuda13_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: ad353ed18772610560dfa28d5e154d9ed377fd2572820a48f5b5591037b87909, size: 7976901}
        '3.13': {file: jax_cuda13_plugin-0.11.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 9796813ade1990bd7c9de475b9baa6aa275c97361239011bfc320229766f2d5e, size: 7977508}
        '3.14': {file: jax_cuda13_plugin-0.11.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 84c0cea44eb426ef36e64cd1dd146199aba2156172312390969047c26bcceea3, size: 7977450}
        3.14t: {file: jax_cuda13_plugin-0.11.2-cp314-cp314t-manylinux_2_27_x86_64.whl, sha256: 47140a4df3cbdb191522cbc644b12091985d9401e662f70664133a86be2b90ff, size: 7992622}
        '3.15': {file: jax_cuda13_plugin-0.11.2-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 00039420f5fd0280efdeb61c0f19a95815effe30b5ae594a58c264d2255e5cee, size: 7980338}
        3.15t: {file: jax_cuda13_plugin-0.11.2-cp315-cp315t-manylinux_2_27_x86_64.whl, sha256: f4505c2a350f3cd2451a41936698c02bffb868432ab9fe6562f81e6b33b55470, size: 7994848}
      linux-aarch64:
        '3.12': {file: jax_cuda13_plugin-0.11.2-cp312-cp312-manylinux_2_27_aarch64.whl, sha256: 016638a794449163ca9cdd59bccbd0e38028bf28e73217cb96bc8b142a5b8ce2, size: 7942569}
        '3.13': {file: jax_cuda13_plugin-0.11.2-cp313-cp313-manylinux_2_27_aarch64.whl, sha256: 4c8860bac078cde4deb5657aa3897b03994cfc662780689473540f2fef3d373c, size: 7942812}
        '3.14': {file: jax_cuda13_plugin-0.11.2-cp314-cp314-manylinux_2_27_aarch64.whl, sha256: 3f46563e79a118bdf9f66f9598c785ae3c6d217ef834f138431e8e74264394f3, size: 7941895}
        3.14t: {file: jax_cuda13_plugin-0.11.2-cp314-cp314t-manylinux_2_27_aarch64.whl, sha256: b36f647be591a22f87bc5fcb62bef5892a0bb574cb9966a9d2293073e61b9d03, size: 7957565}
        '3.15': {file: jax_cuda13_plugin-0.11.2-cp315-cp315-manylinux_2_27_aarch64.whl, sha256: 9fbfa2cccb6985adcd65f8092912d962ce5c35db467f42242052cfe875d96556, size: 7945304}
        3.15t: {file: jax_cuda13_plugin-0.11.2-cp315-cp315t-manylinux_2_27_aarch64.whl, sha256: 9b41776528893babc8793e7d27205723804fecc0aafa3bf7dfcab9f58aa360d0, size: 7958946}
  jax-cuda13-pjrt:
    version: 0.11.2
    floors_from: jax_cuda13_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27', linux-aarch64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_cuda13_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl, sha256: e5ff589d43064913bb74027682d89639c7ea48f9f81c2bae6fc75117e913f93e, size: 134162640}
      linux-aarch64:
        any: {file: jax_cuda13_pjrt-0.11.2-py3-none-manylinux_2_27_aarch64.whl, sha256: 63b55e50e5c2583a25e196ba06b034b63d2b2d8ad4c2f17935652c8d3ad2dd2d, size: 128788047}
  jax-rocm7-plugin:
    version: 0.11.2
    floors_from: jax_rocm7_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_rocm7_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: b3ddd97870f0bfc24d6481f137c0a548d53011ee974a9ac6ac1928484492ed72, size: 4332202}
        '3.13': {file: jax_rocm7_plugin-0.11.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: 84b4d010d6099b0501b77bbd2ae3885c51f32231d1455d1b559d32d0905adeb1, size: 4331951}
        '3.14': {file: jax_rocm7_plugin-0.11.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 704530a7c8baabe71e165e2cb6dfa776aa10efd748afcf2b1939a33535664fe7, size: 4332032}
        '3.15': {file: jax_rocm7_plugin-0.11.2-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 3c8b38e17e80df4c7468d183458f57d42370e7e37ee4860750393bec1967e156, size: 4334663}
  jax-rocm7-pjrt:
    version: 0.11.2
    floors_from: jax_rocm7_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_rocm7_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl, sha256: f673c6b3ffec3001e259c766ab85415926cfe12f548429f0a41c410b62b0937b, size: 139991500}
  jax-rocm10-plugin:
    version: 0.11.2
    floors_from: jax_rocm10_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_rocm10_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: da71b41f6be54664e8c7354835689e6428fe781f03aae1f7b14a4cdd93911a16, size: 4332240}
        '3.13': {file: jax_rocm10_plugin-0.11.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: d6a7d9013b5116c2e65d5d176f6e47d493ad5672d104fa9180b0c468de1442b9, size: 4331969}
        '3.14': {file: jax_rocm10_plugin-0.11.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: d8ec0fade55ae76cd813cd4cfc7671670d30324c2977581c5411400c1e6f55b7, size: 4332062}
        '3.15': {file: jax_rocm10_plugin-0.11.2-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 830437d41e0546712562a9db774185cccc8bd4243e70464b43ccc76bb7a6e4cd, size: 4334706}
  jax-rocm10-pjrt:
    version: 0.11.2
    floors_from: jax_rocm10_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_rocm10_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl, sha256: 337919d6b13f247d9347e4f4ba96901a846adcd34307e4fd0db664b1be380033, size: 139948157}
  jax-oneapi-plugin:
    version: 0.11.2
    floors_from: jax_oneapi_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl
    python: '>=3.12'
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        '3.12': {file: jax_oneapi_plugin-0.11.2-cp312-cp312-manylinux_2_27_x86_64.whl, sha256: 8356e3a6a8153e265d24eb03794010616280049813c8768747aad277aa3b3c6f, size: 2386238}
        '3.13': {file: jax_oneapi_plugin-0.11.2-cp313-cp313-manylinux_2_27_x86_64.whl, sha256: d35cb7dab5eada5eb444b2bd6ead829ea102846c66a81bd3361acbd6d4be7c9f, size: 2386303}
        '3.14': {file: jax_oneapi_plugin-0.11.2-cp314-cp314-manylinux_2_27_x86_64.whl, sha256: 4a3755b5c78c7dc7578dca781612ba5d0e1d8fa679bacda6b52686b504786028, size: 2386416}
        '3.15': {file: jax_oneapi_plugin-0.11.2-cp315-cp315-manylinux_2_27_x86_64.whl, sha256: 6ba04ce4c16e6cca6bf7721ffcc4947211730911e124a539d65a20019b748554, size: 2387920}
  jax-oneapi-pjrt:
    version: 0.11.2
    floors_from: jax_oneapi_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl
    python: ''
    requires: {}
    optional: {}
    system: {linux-64: '2.27'}
    wheels:
      linux-64:
        any: {file: jax_oneapi_pjrt-0.11.2-py3-none-manylinux_2_27_x86_64.whl, sha256: ae7250c5d4459dcfedf4de1bf683edfef0502861e44b6e9bfaa7d8133b4292c1, size: 135149983}
