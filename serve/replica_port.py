"""Ray Serve opens each replica's internal port on every interface, and has no setting for it."""

import ray
from ray._common.network_utils import build_address
from ray._common.tls_utils import add_port_to_grpc_server
from ray.serve._private import replica


def keep_on_node_address() -> None:
    """Open it where the rest of Ray listens: on loopback, in local mode. Call in a constructor."""
    address = build_address(ray.util.get_node_ip_address(), 0)
    replica.add_port_to_grpc_server = lambda server, _: add_port_to_grpc_server(server, address)
