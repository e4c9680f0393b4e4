# JupyterLab with the Go (pukit) kernel, the course and the manual, for Binder, a JupyterHub or a dev container.
# Build it from the repository's root: docker build -f .binder/Dockerfile -t pukit .
FROM golang:1.26-trixie

ARG NB_USER=jovyan
ARG NB_UID=1000

RUN apt-get update \
 && apt-get install -y --no-install-recommends python3 python3-venv \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --shell /bin/bash --uid "$NB_UID" "$NB_USER" \
 && install -d -o "$NB_USER" /opt/pukit /opt/jupyter

# Nothing that the kernel needs lives in the home folder, since a hub mounts each student's own over it.
ENV HOME=/home/$NB_USER \
    PUKIT_HOME=/opt/pukit/home \
    GOPATH=/opt/pukit/go \
    GOCACHE=/opt/pukit/go-build \
    PATH=/opt/jupyter/bin:/opt/pukit/go/bin:$PATH
USER $NB_UID

COPY --chown=$NB_UID . /opt/pukit/source
WORKDIR /opt/pukit/source
RUN python3 -m venv /opt/jupyter \
 && pip install --no-cache-dir jupyterhub -r internal/install/jupyter/requirements.txt \
 && install -D internal/install/jupyter/overrides.json /opt/jupyter/share/jupyter/lab/settings/overrides.json \
 && go install -buildvcs=false ./cmd/pukit \
 && JUPYTER_DATA_DIR=/opt/jupyter/share/jupyter pukit install-kernel \
 && cp -r docs notebooks tutorials "$HOME"

WORKDIR $HOME
EXPOSE 8888
CMD ["jupyter", "lab", "--ip=0.0.0.0", "--no-browser"]
