FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY migrations migrations
COPY services services
RUN python -m venv /opt/haulsight \
    && /opt/haulsight/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home haulsight \
    && install -d -o haulsight -g haulsight /data /cache /models
COPY --from=build /opt/haulsight /opt/haulsight
ENV PATH=/opt/haulsight/bin:$PATH HAULSIGHT_DATA_DIR=/data HAULSIGHT_CACHE_DIR=/cache HOME=/cache
USER 10001
EXPOSE 8000
ENTRYPOINT ["haulsight"]
CMD ["serve", "--host", "0.0.0.0"]
