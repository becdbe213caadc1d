# From the project's root, after mvn -Prelease -DskipTests package:
#   docker build -f examples/deploy/Dockerfile -t laketender:0.1.0 cli/distribution/target
FROM eclipse-temurin:25-jre
ADD laketender-*-linux-x86_64.tar /opt/
RUN ln -s /opt/laketender-*/bin/laketender /usr/local/bin/laketender
# A read-only root needs a volume here, which must allow native libraries to be loaded.
ENV TMPDIR=/tmp LAKETENDER_CACHE=/tmp/cache
USER 10001:10001
ENTRYPOINT ["laketender"]
