# From the repository's root: docker build -f packaging/docker/Dockerfile -t tunicd .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
ARG TARGETARCH
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
	packaging/docker/stage.sh "$TARGETARCH" /out && mkdir /data

# With `--target gateway`. A gateway refuses pictures unless tesseract is there to read them.
FROM debian:12-slim AS gateway
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates tesseract-ocr && rm -rf /var/lib/apt/lists/*
COPY --from=build /out /usr
COPY --from=build --chown=65532:65532 /data /data
# For the compiled PDF reader: the root is read-only.
ENV XDG_CACHE_HOME=/data/cache
WORKDIR /data
USER 65532:65532
ENTRYPOINT ["/usr/bin/tunicd"]
CMD ["--help"]

# The default, for a relay or an exit: tunicd and no other program.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out /usr
# A new volume takes this folder's owner. It holds the configuration and the audit log.
COPY --from=build --chown=65532:65532 /data /data
WORKDIR /data
USER 65532:65532
ENTRYPOINT ["/usr/bin/tunicd"]
CMD ["--help"]
