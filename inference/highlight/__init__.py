"""The highlight ranker of Less is More (Xiong et al., CVPR 2019), its training, and similarity of samples.

Cues that are set by hand are in app/workflows/scoring.
"""
