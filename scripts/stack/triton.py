"""A real tritonserver on the CPU, from NVIDIA's `nvidia-pytriton` wheel.

That wheel has only the Python backend, so `openvino_backend.py` stands in for the native one.
"""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

from scripts.stack.process import HOST, TOOLS, NotInstalledError, Server, answers, free_port

# An environment of its own: with NumPy 2 this server reports ready and returns empty tensors.
VENV = TOOLS / "triton"
REQUIREMENTS = ("nvidia-pytriton==0.7.0", "numpy<2", "openvino")
INSTALLED = VENV / "installed"


def install() -> None:
    if _is_installed():
        return
    python = sys.executable if sys.version_info[:2] == (3, 11) else "python3.11"
    subprocess.run([python, "-m", "venv", "--clear", VENV], check=True)
    pip = [str(VENV / "bin/pip"), "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, *REQUIREMENTS], check=True, stdout=sys.stderr)
    INSTALLED.write_text(" ".join(REQUIREMENTS))


def _is_installed() -> bool:
    return INSTALLED.exists() and INSTALLED.read_text() == " ".join(REQUIREMENTS)


def triton(folder: Path, haulsight: list[str], metrics_port: int) -> Server:
    """Serves the repository that `haulsight models repository` writes, with its CPU configs."""
    if not _is_installed():
        raise NotInstalledError("tritonserver")
    packages = VENV / "lib/python3.11/site-packages"
    home, backends, models = (
        packages / "pytriton/tritonserver",
        folder / "backends",
        folder / "models",
    )
    shutil.copytree(home / "backends/python", backends / "python")
    stub = shutil.copy(
        home / "python_backend_stubs/3.11/triton_python_backend_stub", backends / "python"
    )
    Path(stub).chmod(0o755)
    (backends / "openvino").mkdir()
    shutil.copy(Path(__file__).with_name("openvino_backend.py"), backends / "openvino/model.py")
    subprocess.run([*haulsight, "models", "repository", models], check=True, stdout=sys.stderr)

    ask = "import sysconfig; print(sysconfig.get_config_var('LIBDIR'))"
    python_libraries = subprocess.check_output([VENV / "bin/python", "-c", ask], text=True).strip()
    ports = {"http": free_port(), "grpc": free_port(), "metrics": metrics_port}
    return Server(
        [
            *(home / "bin/tritonserver", f"--model-repository={models}", "--model-config-name=cpu"),
            *(f"--backend-directory={backends}", "--disable-auto-complete-config"),
            *("--backend-config=python,shm-default-byte-size=4194304", "--exit-timeout-secs=5"),
            *(f"--{protocol}-address={HOST}" for protocol in ports),
            *(f"--{protocol}-port={port}" for protocol, port in ports.items()),
        ],
        folder / "triton.log",
        lambda: answers(f"http://{HOST}:{ports['http']}/v2/health/ready"),
        f"{HOST}:{ports['grpc']}",
        env={
            "PATH": f"{VENV / 'bin'}:/usr/bin:/bin",
            "LD_LIBRARY_PATH": f"{packages / 'nvidia_pytriton.libs'}:{python_libraries}",
            "PYTHONPATH": "",
        },
        stop_signal=signal.SIGINT,
    )
