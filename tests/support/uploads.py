"""The requests by which the console previews a file and accepts it."""


def choose_file(client, path, data, name="night.csv", **fields):
    """Send a file, and return the address of its preview."""
    return client.post(path, files={"file": (name, data)}, data=fields).raise_for_status().json()["go"]


def choose(client, preview, columns=(), **fields):
    fields |= {f"column-{column}": role for column, role in enumerate(columns)}
    return client.post(f"/imports/{preview.rpartition('/')[2]}/choices", data=fields)


def accept(client, preview, **fields):
    return client.post(f"/imports/{preview.rpartition('/')[2]}/accept", data=fields)
