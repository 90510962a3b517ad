"""Makes the record of record-start for each Python that an entrypoint runs. It is installed as sitecustomize.py."""

import os
import sys

if __name__ == "sitecustomize":
    groups = [os.getgid(), *(group for group in os.getgroups() if group != os.getgid())]
    fields = [str(os.getuid()), " ".join(map(str, groups)), os.getcwd(), sys.executable]
    fields += ["{}={}".format(*variable) for variable in os.environ.items()]
    with open(os.path.join(os.path.dirname(__file__), "record"), "wb") as record:
        record.write(os.fsencode("\0".join(fields)))
