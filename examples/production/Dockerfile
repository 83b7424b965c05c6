# Adds pausewatch to the image of an application, which must be of the Debian release that the
# package was built on. The same image serves as the sidecar of sidecar.yaml.
FROM shop
USER root
COPY pausewatch_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/pausewatch_*.deb procps \
	&& rm -rf /tmp/pausewatch_*.deb /var/lib/apt/lists/* \
	&& install -d -o 1000 /recordings
USER 1000
VOLUME /recordings
EXPOSE 9464
ENTRYPOINT ["pausewatch", "record", "--requests", "--listen", "0.0.0.0:9464", \
	"--keep", "15m", "-o", "/recordings/shop.pause", "--"]
CMD ["bundle", "exec", "puma"]
