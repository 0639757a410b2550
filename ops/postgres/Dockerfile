FROM python:3.13-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/ops/constraints.txt '/source[postgres]' \
    && useradd --system --create-home --home-dir /var/lib/pitbook pitbook
USER pitbook
ENV PITBOOK_SERVER_KEYS=/var/lib/pitbook/keys
ENTRYPOINT ["pitbook"]
