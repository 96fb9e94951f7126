# This image has not been built or run by the project's tests.
FROM node:22-bookworm AS build
WORKDIR /src
COPY . .
RUN npm ci && npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
COPY --from=build /tmp/trisluice-*.tgz /tmp/
RUN npm install --global /tmp/trisluice-*.tgz && npm cache clean --force && install -d -o node -g node -m 700 /data
USER node
ENV TRISLUICE_DATA=/data
VOLUME /data
EXPOSE 7420
HEALTHCHECK CMD node -e "fetch('http://127.0.0.1:7420/api/health').then((r) => process.exit(r.ok ? 0 : 1))"
CMD ["trisluice", "serve", "--host", "0.0.0.0"]
