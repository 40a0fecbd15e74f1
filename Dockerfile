FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=v0.0.0
RUN go run ./tools/release -version "$VERSION" -targets "linux/${TARGETARCH:-$(go env GOARCH)}" -o /dist \
 && mkdir -p /release /image/data && mkdir -m 1777 /image/tmp \
 && tar -xzf /dist/*.tar.gz -C /release --strip-components 1 \
 && cp /release/cookwala /release/LICENSE /release/NOTICES /image \
 && chown 65532:65532 /image/data && chmod 700 /image/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /image/ /
USER 65532:65532
# A published port does not reach the container's loopback. On any other address a hub needs a token.
ENV COOKWALA_DATA=/data COOKWALA_HUB_BIND=0.0.0.0
VOLUME /data
EXPOSE 7878
ENTRYPOINT ["/cookwala"]
CMD ["hub"]
