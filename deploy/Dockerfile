# From the repository's root:
#   docker build -f deploy/Dockerfile -t kevgate .
#   docker build -f deploy/Dockerfile -t kevgate:cuda --target cuda .

FROM mambaorg/micromamba:2.9.0 AS micromamba

FROM node:26-trixie AS build
# Debian's GCC and CMake are too old for the addon.
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
# Without the sysroot's version, the addon could need a newer glibc than the images that run it have.
RUN case "$(uname -m)" in x86_64) arch=64 ;; *) arch=aarch64 ;; esac \
    && micromamba create --yes --prefix /opt/tools --channel conda-forge gxx=16 cmake=4.4 "sysroot_linux-$arch=2.34"
ENV PATH=/opt/tools/bin:$PATH
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build \
    && npm prune --omit=dev --ignore-scripts \
    && rm -rf node_modules/@node-llama-cpp/*-vulkan \
    && mkdir /cache

FROM build AS build-cpu
RUN rm -rf node_modules/@node-llama-cpp/*-cuda*

FROM nvidia/cuda:13.0.1-runtime-ubuntu24.04 AS cuda
# Node links against it.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends libatomic1 && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/local/bin/node /usr/local/bin/node
COPY --from=build /app /app
COPY --from=build --chown=1000:1000 /cache /cache
# Without a GPU it fails, and does not fall back to the CPU.
ENV KEVGATE_CACHE=/cache KEVGATE_BACKEND=cuda
USER 1000:1000
EXPOSE 8787
ENTRYPOINT ["node", "/app/bin/kevgate.js"]
CMD ["serve", "--host", "0.0.0.0"]

FROM node:26-trixie-slim AS cpu
COPY --from=build-cpu /app /app
COPY --from=build --chown=1000:1000 /cache /cache
ENV KEVGATE_CACHE=/cache
USER 1000:1000
EXPOSE 8787
ENTRYPOINT ["node", "/app/bin/kevgate.js"]
CMD ["serve", "--host", "0.0.0.0"]
