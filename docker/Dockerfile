# Targets: cpu, vision (torch with CUDA) and forecast (TensorFlow with CUDA). The two want different CUDA
# versions, which their wheels bring along; a GPU host needs only the driver and the container toolkit.
FROM python:3.11-slim-bookworm AS wheel
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

FROM python:3.11-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 CITYSTRATA_HOME=/data HF_HOME=/data/hub
RUN apt-get update && apt-get install -y --no-install-recommends libexpat1 libgomp1 && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home citystrata && install -d -m 700 -o citystrata /data
COPY --from=wheel /wheel /wheel
COPY requirements.txt /wheel/
VOLUME /data
ENTRYPOINT ["citystrata"]
HEALTHCHECK --interval=60s --timeout=50s --start-period=60s CMD ["citystrata", "doctor", "--worker"]

FROM base AS vision
RUN pip install /wheel/*.whl
USER citystrata
CMD ["worker", "vision"]

FROM base AS light
RUN pip install --index-url https://download.pytorch.org/whl/cpu $(grep '^torch' /wheel/requirements.txt) \
    && pip install /wheel/*.whl

FROM light AS forecast
RUN pip uninstall -y tensorflow-cpu && pip install "tensorflow[and-cuda]~=2.22.1"
USER citystrata
CMD ["worker", "forecast"]

FROM light AS cpu
USER citystrata
CMD ["worker", "default", "--jobs", "2"]
